#include "features/exact_tempo.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

#include "features/onsets.hpp"

namespace earmark::features {
namespace {

constexpr double widest_error = 0.012;           // of a rough tempo, as a share of it
constexpr int harmonics[] = {1, 2, 3, 4, 6, 8};  // of the beat
constexpr double fastest_harmonic = 800;         // a minute; beyond it, onsets are too blurred
constexpr Index blocks_a_patch = 4;
constexpr Index block_frames =
    onsets::frames / blocks_a_patch;  // within a block, the error turns no phase far
constexpr double steps_a_lobe = 4;
constexpr double least_coherence = 0.3;  // of the power that perfect agreement would give

/// Longer tracks are taken in parts of this many frames, so that the work grows only as the length does.
constexpr double longest_part = 8 * onsets::frames_a_minute;

/// The phase of something that happens this often a minute, after some frames.
std::complex<float> turn(double rate, double frames) {
  const double turns = rate * frames / onsets::frames_a_minute;
  return std::polar(1.0f, -2 * std::numbers::pi_v<float> * static_cast<float>(turns - std::floor(turns)));
}

/// The tempos to try, as errors of the rough one.
struct Grid {
  Index reach = 0;  ///< steps on either side of 0
  double step = 0;

  Index size() const { return 2 * reach + 1; }
  double error_at(double place) const { return (place - static_cast<double>(reach)) * step; }
};

/// What the blocks of some patches hold of one rate.
class Blocks {
 public:
  Blocks(std::span<const Beats> patches, double rate)
      : rate_(rate), strengths_(std::ssize(patches) * blocks_a_patch), frames_(strengths_.size()) {
    Eigen::RowVectorXcf wave(block_frames);
    for (Index i = 0; i < block_frames; ++i) wave[i] = turn(rate, static_cast<double>(i));
    Index block = 0;
    for (const auto& patch : patches) {
      for (Index first = 0; first < onsets::frames; first += block_frames) {
        const double frame = patch.first_frame + static_cast<double>(first);
        strengths_[block] =
            turn(rate, frame) * wave.cwiseProduct(patch.onsets.segment(first, block_frames)).sum();
        frames_[block++] = frame + block_frames / 2.0;
      }
    }
  }

  /// The power of their sum, with the phases that each error would give them.
  Eigen::ArrayXf power(const Grid& grid) const {
    const auto turns = [&](double error) -> Eigen::ArrayXcf {
      return frames_.unaryExpr([&](double frame) { return turn(rate_ * error, frame); });
    };
    const Eigen::ArrayXcf each_step = turns(grid.step);
    Eigen::ArrayXcf terms = strengths_ * turns(grid.error_at(0));
    Eigen::ArrayXf power(grid.size());
    for (auto& value : power) {
      value = std::norm(terms.sum());
      terms *= each_step;
    }
    return power;
  }

  /// If all were in phase.
  double most_power() const { return std::pow(strengths_.abs2().sqrt().sum(), 2); }

 private:
  double rate_;
  Eigen::ArrayXcf strengths_;
  Eigen::ArrayXd frames_;  ///< of their middles
};

/// Where the parabola through the highest value and its neighbours has its top.
double place_of_peak(const Eigen::ArrayXf& values) {
  Index top = 0;
  values.maxCoeff(&top);
  if (top == 0 || top + 1 == values.size()) return static_cast<double>(top);
  const double curvature = values[top - 1] - 2 * values[top] + values[top + 1];
  const double shift = curvature < 0 ? (values[top - 1] - values[top + 1]) / (2 * curvature) : 0;
  return static_cast<double>(top) + shift;
}

}  // namespace

double exact_tempo(std::span<const Beats> patches, double rough) {
  const double frames = patches.back().first_frame + onsets::frames - patches.front().first_frame;
  const double lobe = onsets::frames_a_minute / (std::min(frames, longest_part) * fastest_harmonic);
  const double step = std::min(lobe, widest_error) / steps_a_lobe;
  const Grid grid{.reach = std::lround(widest_error / step), .step = step};

  Eigen::ArrayXf power = Eigen::ArrayXf::Zero(grid.size());
  double most_power = 0;
  for (const int harmonic : harmonics) {
    if (harmonic * rough > fastest_harmonic) break;
    for (auto first = patches.begin(); first != patches.end();) {
      const auto end =
          std::ranges::lower_bound(patches, first->first_frame + longest_part, {}, &Beats::first_frame);
      const Blocks blocks({first, end}, harmonic * rough);
      power += blocks.power(grid);
      most_power += blocks.most_power();
      first = end;
    }
  }
  if (!(power.maxCoeff() > least_coherence * most_power)) return rough;
  return rough * (1 + grid.error_at(place_of_peak(power)));
}

}  // namespace earmark::features
