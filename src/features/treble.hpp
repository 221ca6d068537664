#pragma once

#include "base/matrix.hpp"

namespace earmark::features {

/// If a low sample rate or bit rate has cut off the top of a mel spectrogram, fills it in from the bands
/// below. The network never heard such a cliff, and takes it for age: it calls the music blues or oldies.
void restore_treble(Matrix& mel);

}  // namespace earmark::features
