#pragma once

/// Marks what the shared library exports: the declarations of these headers, and nothing else.
#define EARMARK_PUBLIC [[gnu::visibility("default")]]
