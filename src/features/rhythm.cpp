#include "features/rhythm.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dsp/autocorrelation.hpp"
#include "features/onsets.hpp"
#include "features/periodicity.hpp"

namespace earmark::features {
namespace {

constexpr double slowest = 40;   // BPM
constexpr double fastest = 300;  // BPM
constexpr double usual = 120;    // BPM
constexpr double tempo_step = 1.003;
constexpr double nearest_rival = 1.08;              // two candidates differ by at least this factor
constexpr Index curves = onsets::kinds.size() + 1;  // and the outline

/// One number that describes a candidate: how a curve repeats at a multiple of it.
struct Probe {
  Index curve;
  bool by_spectrum;
  double multiple;
};

std::vector<Probe> all_probes() {
  std::vector<Probe> probes;
  const auto add = [&](Index curve, bool by_spectrum, std::initializer_list<double> multiples) {
    for (const double multiple : multiples) probes.push_back({curve, by_spectrum, multiple});
  };
  add(0, false, {1. / 4, 1. / 3, 1. / 2, 2. / 3, 1, 4. / 3, 3. / 2, 2, 3, 4});
  add(0, true, {1. / 4, 1. / 3, 1. / 2, 2. / 3, 1, 3. / 2, 2, 3, 4});
  for (Index curve = 1; curve < curves; ++curve) {
    add(curve, false, {1. / 4, 1. / 2, 1, 2, 4});
    add(curve, true, {1. / 2, 1, 2, 4});
  }
  return probes;
}

const std::vector<Probe> probes = all_probes();
constexpr std::array<std::string_view, 4> first_columns = {"bpm", "salience", "agreement", "drift"};

/// It is 1 at lag 0, or else 0 throughout for a steady sound.
Vector normalised_autocorrelation(const MatrixView& rows) {
  constexpr float least_energy = 1e-2f;
  const Vector sums = dsp::autocorrelation(rows, onsets::frames);
  return sums / (sums[0] + least_energy);
}

/// How well a curve repeats after one to four beats.
float repetition_in_bar(const Vector& autocorrelation, double bpm) {
  float sum = 0;
  for (const int beats : {1, 2, 3, 4}) sum += repetition(autocorrelation, bpm / beats);
  return sum;
}

struct Peak {
  double bpm;
  double salience;
};

/// A plain measure of how likely a tempo is. It need only bring the right one among the first few.
double salience_of(const Periodicity& onsets, double bpm) {
  constexpr double spectrum_weight = 0.15;
  constexpr double cost_of_an_octave = 0.1;
  double salience = -cost_of_an_octave * std::pow(std::log2(bpm / usual), 2);
  salience += repetition_in_bar(onsets.autocorrelation(), bpm);
  for (const int parts : {1, 2, 4}) salience += spectrum_weight * onsets.prominence(bpm * parts);
  return salience;
}

std::vector<Peak> best_peaks(const Periodicity& onsets) {
  std::vector<Peak> all;
  for (double bpm = slowest; bpm < fastest; bpm *= tempo_step) all.push_back({bpm, salience_of(onsets, bpm)});
  std::vector<Peak> peaks;
  for (std::size_t i = 1; i + 1 < all.size(); ++i) {
    if (all[i].salience > std::max(all[i - 1].salience, all[i + 1].salience)) peaks.push_back(all[i]);
  }
  std::ranges::stable_sort(peaks, std::greater(), &Peak::salience);

  std::vector<Peak> best;
  for (const auto& peak : peaks) {
    const auto is_near = [&](const Peak& other) {
      return std::max(peak.bpm, other.bpm) < nearest_rival * std::min(peak.bpm, other.bpm);
    };
    if (best.size() < Rhythm::candidates && std::ranges::none_of(best, is_near)) best.push_back(peak);
  }
  return best;
}

struct Steadiness {
  float agreement = 0;  ///< the share of the patches whose own tempo is this one
  float drift = 0;      ///< how much better they repeat at their own tempos
};

Steadiness steadiness_of(std::span<const Vector> patches, double bpm) {
  constexpr int reach = 15;     // per cent of the tempo
  constexpr int tolerance = 3;  // per cent
  Steadiness steadiness;
  const float share = 1.0f / static_cast<float>(patches.size());
  for (const auto& patch : patches) {
    Eigen::Array<float, 2 * reach + 1, 1> near;
    for (int i = -reach; i <= reach; ++i) near[reach + i] = repetition_in_bar(patch, bpm * (1 + i / 100.0));
    const float drift = near.maxCoeff() - near.segment(reach - tolerance, 2 * tolerance + 1).maxCoeff();
    steadiness.drift += share * drift;
    if (drift == 0) steadiness.agreement += share;
  }
  return steadiness;
}

}  // namespace

void Rhythm::hear(const Patch& patch) {
  const Matrix onsets = onsets::of(patch);
  Matrix repetitions(curves, onsets::frames);
  for (Index i = 0; i < onsets.rows(); ++i) repetitions.row(i) = normalised_autocorrelation(onsets.row(i));
  repetitions.bottomRows(1) = normalised_autocorrelation(onsets::outline_of(patch.log_mel));

  if (beats_.empty()) sums_.setZero(curves, onsets::frames);
  sums_ += static_cast<float>(patch.weight) * repetitions;
  weight_ += patch.weight;
  repetitions_.emplace_back(repetitions.row(0));
  beats_.push_back({.first_frame = static_cast<double>(patch.start) / net::hop, .onsets = onsets.row(0)});
}

std::vector<float> Rhythm::row() const {
  std::vector<Periodicity> periodicities;
  for (const auto sum : sums_.rowwise()) periodicities.emplace_back(sum / static_cast<float>(weight_));

  std::vector<float> row;
  for (const auto& [bpm, salience] : best_peaks(periodicities[0])) {
    const auto [agreement, drift] = steadiness_of(repetitions_, bpm);
    row.insert(row.end(), {static_cast<float>(exact_tempo(beats_, bpm)), static_cast<float>(salience),
                           agreement, drift});
    for (const auto& [curve, by_spectrum, multiple] : probes) {
      const auto& periodicity = periodicities[curve];
      row.push_back(by_spectrum ? periodicity.prominence(multiple * bpm)
                                : repetition(periodicity.autocorrelation(), multiple * bpm));
    }
  }
  row.resize(columns);
  return row;
}

std::string Rhythm::column_name(int column) {
  const auto [candidate, place] = std::div(column, candidate_columns);
  if (place < std::ssize(first_columns)) return fmt::format("tempo{}_{}", candidate, first_columns[place]);
  const auto& [curve, by_spectrum, multiple] = probes.at(place - first_columns.size());
  return fmt::format("tempo{}_{}_{}_x{:.2f}", candidate,
                     curve + 1 < curves ? onsets::kinds[curve] : "outline",
                     by_spectrum ? "prominence" : "repetition", multiple);
}

}  // namespace earmark::features
