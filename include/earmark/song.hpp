#pragma once

#include "earmark/public.hpp"
#include "earmark/track.hpp"

namespace EARMARK_PUBLIC earmark {

/// A track, where it is named by its tags: in a playlist, among neighbours and on a page.
using Song = Track;

}  // namespace earmark
