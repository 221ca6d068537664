#include "evaluate/label_map.hpp"

#include <algorithm>

#include "earmark/examples.hpp"

namespace earmark::evaluation {

Indices map_labels(const model::Definition& model, std::vector<std::string>& labels) {
  const auto place_of = [&](Index label) {
    return std::ranges::find(labels, label_key(model.labels[label]), label_key) - labels.begin();
  };
  const Index given = std::ssize(labels);
  Indices places;
  for (Index label = 0; label < std::ssize(model.labels); ++label) {
    const Index counted = place_of(label) < given ? label : family_of(model, label);
    if (place_of(counted) == std::ssize(labels) && model.exclusive) labels.push_back(model.labels[counted]);
    places.push_back(place_of(counted) < std::ssize(labels) ? place_of(counted) : -1);
  }
  return places;
}

}  // namespace earmark::evaluation
