#pragma once

#include "tagfile/source.hpp"

namespace earmark::tagfile {

/// Whether all of a file's audio is there, as far as its head and its tail tell.
enum class Ending {
  whole,
  mid_frame,  ///< an MP3 that states no length stops within a frame, as recordings of a stream also do
  cut_short,  ///< it has less than it states, or room was made for audio that has not come
};

/// WAV and AIFF files count as whole, since an Edit checks the length that they state.
Ending ending_of(const Source& file);

}  // namespace earmark::tagfile
