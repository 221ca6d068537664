#include "playlist/set_costs.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/indices.hpp"

namespace earmark::playlist {
namespace {

// Each of the first three outweighs a change of sound.
constexpr float rough_tempo = 7;
constexpr float rough_key = 6;
constexpr float same_artist = 1;
constexpr float per_tempo_change = 3;  // so 0.18 at 6%, and a jump that cannot be avoided is short
constexpr float half_or_double_time = 0.15f;
constexpr float arc_weight = 20;  // to be 0.55 from the wanted level is as bad as a rough key

constexpr float same_sound = 1e-4f;  // the distance of a track that a crate has twice
constexpr float peak_at = 2.f / 3;

float mixing_cost(const Mixing& from, const Mixing& to) {
  const auto step = step_between(from, to);
  float cost = step.key_fits ? 0 : rough_key;
  if (!step.tempo_fits) cost += rough_tempo;
  if (!from.bpm || !to.bpm) return cost;
  const auto [slower, faster] = std::minmax(*from.bpm, *to.bpm);
  if (faster > std::numbers::sqrt2 * slower) cost += half_or_double_time;
  return cost + per_tempo_change * static_cast<float>(std::abs(step.tempo_change.value_or(0)));
}

std::vector<float> energy_ranks(std::span<const Sound> tracks, const Indices& some) {
  constexpr double middling = 0.5;
  auto order = first_indices(std::ssize(some));
  std::ranges::stable_sort(order, {},
                           [&](Index i) { return tracks[some[i]].mixing.energy.value_or(middling); });
  const auto highest = static_cast<float>(std::max<std::size_t>(some.size() - 1, 1));
  std::vector<float> ranks(some.size());
  for (std::size_t i = 0; i < order.size(); ++i) ranks[order[i]] = static_cast<float>(i) / highest;
  return ranks;
}

}  // namespace

SetCosts::SetCosts(std::span<const Sound> tracks, const Indices& some, Shape shape)
    : arc_(shape.arc), arc_weight_(has_arc() ? arc_weight : 0), levels_(energy_ranks(tracks, some)) {
  const Matrix signatures = signatures_of(tracks, some);
  steps_ = row_products(signatures, signatures);
  for (Index i = 0; i < size(); ++i) {
    const auto& from = tracks[some[i]];
    for (Index j = 0; j <= i; ++j) {
      const auto& to = tracks[some[j]];
      float cost = 1 - steps_(i, j);
      const bool is_repeat = cost < same_sound || (from.artist >= 0 && from.artist == to.artist);
      if (is_repeat) cost += same_artist;
      if (shape.mix) cost += mixing_cost(from.mixing, to.mixing);
      steps_(i, j) = cost;
      steps_(j, i) = cost;
    }
  }
}

float SetCosts::wanted_level(float progress) const {
  if (arc_ == Arc::fall) return 1 - progress;
  if (arc_ != Arc::peak) return progress;
  return progress < peak_at ? progress / peak_at : (1 - progress) / (1 - peak_at);
}

}  // namespace earmark::playlist
