#pragma once

#include <complex>
#include <span>

#include "base/matrix.hpp"

/// Which notes sound in a patch, whatever the tuning.
namespace earmark::features::pitches {

inline constexpr int octaves = 6;  // from E1
inline constexpr int notes = 12 * octaves;
inline constexpr int lowest_note = 4;  // semitones above C

/// How far the spectrum stands above its surroundings: three rows a semitone, and a column each 128 ms.
Matrix peaks_in(std::span<const float> patch);

/// Its angle is the tuning: a full turn is a semitone above A = 440 Hz. Its length is how well the peaks
/// agree on that, from 0 to 1.
std::complex<float> tuning_of(std::span<const Matrix> peaks);

/// A row for each note, at this tuning.
Matrix notes_in(const Matrix& peaks, std::complex<float> tuning);

}  // namespace earmark::features::pitches
