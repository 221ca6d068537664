#include "features/treble.hpp"

#include "net/network.hpp"

namespace earmark::features {
namespace {

constexpr Index lowest_cliff = 66;    // band: about 3 kHz
constexpr Index cliff_width = 5;      // bands
constexpr float empty_level = 0.05f;  // of a band above the cliff, in log-mel units of 10 dB
constexpr float least_drop = 0.3f;    // from the band below the cliff, in the same units
constexpr Index copied_bands = 8;
constexpr float fall_per_band = 0.11f;  // fitted, on clips passed through 8 kHz

}  // namespace

void restore_treble(Matrix& mel) {
  const auto level = [&](Index band) { return net::log_of(mel.row(band)).mean(); };
  Index end = mel.rows();
  while (end > lowest_cliff && level(end - 1) < empty_level) --end;
  const Index edge = end - cliff_width;
  if (end == mel.rows() || end == lowest_cliff || level(edge) < least_drop) return;

  // The last bands below the cliff are repeated above it, ever quieter.
  for (Index band = edge + 1; band < mel.rows(); ++band) {
    const Index from = edge - copied_bands + 1 + (band - edge - 1) % copied_bands;
    const float gain = std::pow(10.0f, -fall_per_band * static_cast<float>(band - from));
    mel.row(band) = mel.row(band).array().max(1 + gain * (mel.row(from).array() - 1));
  }
}

}  // namespace earmark::features
