#include "collection/midi_distance.hpp"

#include <algorithm>

#include "features/composition.hpp"
#include "model/definition.hpp"

namespace earmark::collection {

MidiDistance::MidiDistance() : prior_(log_odds({})) {}

Vector MidiDistance::log_odds(SparseRow row) const {
  learn::Table table(features::composition_columns);
  table.add({}, {std::move(row)});
  return composer_.definition().scorer.score(table).row(0).head(std::ssize(composer_.labels()));
}

Vector MidiDistance::style_of(const SparseRow& row) const {
  Vector evidence = log_odds(row) - prior_;
  evidence.array() -= evidence.mean();
  return evidence.normalized();
}

void MidiDistance::add_seed(const SparseRow& row) {
  Vector features = Vector::Zero(features::composition_columns);
  for (std::size_t i = 0; i < row.columns.size(); ++i) features[row.columns[i]] = row.values[i];
  seeds_.push_back({.features = features.normalized(), .style = style_of(row)});
}

std::pair<std::size_t, float> MidiDistance::nearest(const SparseRow& row) const {
  const Vector style = style_of(row);
  const float length = as_vector(row.values).norm();
  std::vector<float> distances;
  for (const auto& seed : seeds_) {
    float product = 0;
    for (std::size_t i = 0; i < row.columns.size(); ++i)
      product += seed.features[row.columns[i]] * row.values[i];
    distances.push_back(1 - (product / length + seed.style.dot(style)) / 2);
  }
  const auto least = std::ranges::min_element(distances);
  return {least - distances.begin(), std::max(*least, 0.0F)};
}

}  // namespace earmark::collection
