#pragma once

#include "earmark/track.hpp"

#pragma GCC visibility push(default)

namespace earmark {

/// A track, where it is named by its tags: in a playlist, among neighbours and on a page.
using Song = Track;

}  // namespace earmark

#pragma GCC visibility pop
