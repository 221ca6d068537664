#include "features/treble.hpp"

#include <numbers>

namespace earmark::features {
namespace {

constexpr Index lowest_cliff = 66;    // band: about 3 kHz
constexpr Index cliff_width = 5;      // bands
constexpr float empty_level = 0.05f;  // of a band above the cliff, in log-mel units of 10 dB
constexpr float least_drop = 0.3f;    // from the band below the cliff, in the same units
constexpr Index copied_bands = 8;
constexpr float fall_per_band = 0.11f;  // fitted, on clips passed through 8 kHz

}  // namespace

void restore_treble(Matrix& log_mel) {
  const Eigen::VectorXf levels = log_mel.rowwise().mean();
  Index end = levels.size();
  while (end > lowest_cliff && levels[end - 1] < empty_level) --end;
  const Index edge = end - cliff_width;
  if (end == levels.size() || end == lowest_cliff || levels[edge] < least_drop) return;

  // The last bands below the cliff are repeated above it, ever quieter.
  constexpr float ln10 = std::numbers::ln10_v<float>;
  for (Index band = edge + 1; band < log_mel.rows(); ++band) {
    const Index from = edge - copied_bands + 1 + (band - edge - 1) % copied_bands;
    const float gain = std::pow(10.0f, -fall_per_band * static_cast<float>(band - from));
    const auto power = (log_mel.row(from).array() * ln10).exp() - 1;
    log_mel.row(band) = log_mel.row(band).array().max((1 + gain * power).log() / ln10);
  }
}

}  // namespace earmark::features
