#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/matrix.hpp"

namespace earmark::features {
struct Patch;
}

/// Plain measures of a patch's spectrogram: rhythm, which the network hears poorly, and traits that have
/// names.
namespace earmark::features::texture {

/// The first columns.
inline constexpr std::array<std::string_view, 6> traits = {"brightness_hz", "bass_share", "noisiness",
                                                           "dynamics_db",   "attack",     "pulse"};
inline constexpr int columns = 6 + 2 * 8 + 4 * (1 + 15);

Vector measure(const Patch& patch);
std::string column_name(int column);

}  // namespace earmark::features::texture
