#pragma once

#include <array>
#include <string_view>

#include "features/patch.hpp"

/// Curves that rise where something is struck, with a value for each frame of a patch.
namespace earmark::features::onsets {

/// The first serves most music. The others tell a beat from its half or its double.
inline constexpr std::array<std::string_view, 4> kinds = {"all", "loud", "bass", "treble"};

/// A rise takes two frames, and the first frame is half silence.
inline constexpr int frames = net::frames - 3;
inline constexpr double frames_a_minute = 60.0 * net::sample_rate / net::hop;

/// A row for each kind, less its mean.
Matrix of(const Patch& patch);

/// The outline of the spectrum where notes are, over the same frames, less its means. It repeats with the
/// bar.
Matrix outline_of(const Matrix& log_mel);

}  // namespace earmark::features::onsets
