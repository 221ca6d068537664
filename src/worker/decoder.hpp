#pragma once

#include "library/messages.hpp"

/// Decodes an audio file, and fills in its names and analyses. `alive` is called as it gets further.
extern "C" EARMARK_PUBLIC void earmark_hear(const earmark::library::Request& request,
                                            earmark::library::Reply& reply, void (*alive)());
