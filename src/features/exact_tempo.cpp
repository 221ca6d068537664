#include "features/exact_tempo.hpp"

#include <complex>
#include <numbers>

#include "features/onsets.hpp"

namespace earmark::features {
namespace {

using Phasor = std::complex<double>;

constexpr double widest_error = 0.012;              // of a rough tempo, as a share of it
constexpr int harmonics[] = {1, 2, 3, 4, 6, 8};     // of the beat
constexpr double fastest_harmonic = 800;            // a minute; beyond it, onsets are too blurred
constexpr Index block_frames = onsets::frames / 4;  // within a block, the error turns no phase far
constexpr double steps_a_lobe = 4;
constexpr double least_coherence = 0.3;  // of the power that perfect agreement would give

/// Longer tracks are taken in parts of this many frames, so that the work grows only as the length does.
constexpr double longest_part = 8 * onsets::frames_a_minute;

/// The phase of something that happens this often a minute, after some frames.
Phasor turn(double rate, double frames) {
  return std::polar(1.0, -2 * std::numbers::pi * rate * frames / onsets::frames_a_minute);
}

/// The tempos to try, as errors of the rough one.
struct Grid {
  Index reach = 0;  ///< steps on either side of 0
  double step = 0;

  Index size() const { return 2 * reach + 1; }
  double error_at(double place) const { return (place - static_cast<double>(reach)) * step; }
};

/// Adds up the blocks' strengths at one rate, with the phases that each error would give them.
class Sum {
 public:
  Sum(double rate, Grid grid) : rate_(rate), grid_(grid), sums_(Eigen::ArrayXcf::Zero(grid.size())) {}

  void add(const Beats& patch) {
    const Phasor each_frame = turn(rate_, 1);
    Phasor phase = turn(rate_, patch.first_frame);
    for (Index first = 0; first < onsets::frames; first += block_frames) {
      Phasor strength = 0;
      for (const float onset : patch.onsets.segment(first, block_frames)) {
        strength += static_cast<double>(onset) * phase;
        phase *= each_frame;
      }
      add_block(strength, patch.first_frame + static_cast<double>(first) + block_frames / 2.0);
    }
  }

  Eigen::ArrayXf power() const { return sums_.abs2(); }
  double most_power() const { return total_strength_ * total_strength_; }

 private:
  void add_block(Phasor strength, double frame) {
    total_strength_ += std::abs(strength);
    const Phasor each_step = turn(rate_ * grid_.step, frame);
    Phasor term = strength * turn(rate_ * grid_.error_at(0), frame);
    for (auto& sum : sums_) {
      sum += std::complex<float>(term);
      term *= each_step;
    }
  }

  double rate_;
  Grid grid_;
  Eigen::ArrayXcf sums_;
  double total_strength_ = 0;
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
    for (auto patch = patches.begin(); patch != patches.end();) {
      Sum sum(harmonic * rough, grid);
      const double end = patch->first_frame + longest_part;
      for (; patch != patches.end() && patch->first_frame < end; ++patch) sum.add(*patch);
      power += sum.power();
      most_power += sum.most_power();
    }
  }
  if (!(power.maxCoeff() > least_coherence * most_power)) return rough;
  return rough * (1 + grid.error_at(place_of_peak(power)));
}

}  // namespace earmark::features
