#pragma once

#include <functional>

#include "mix/hearing.hpp"

namespace earmark::mix {

/// Some moments of a track, by their places.
struct Passage {
  std::size_t first = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - first; }
};

Moment sum_of(std::span<const Moment> moments, Passage passage);

/// The passage whose scores have the greatest sum, by Kadane's algorithm. It is empty if none is positive.
Passage best_passage(std::span<const float> scores);

/// Where in a track something is.
struct Place {
  enum class Kind : std::uint8_t { throughout, mostly, only };

  Kind kind = Kind::throughout;
  Passage passage;  ///< unless it is throughout
};

/// Where `excess` is positive, among the moments that are loud enough to matter.
Place place_of(const Hearing& hearing, const std::function<float(const Moment&)>& excess);

}  // namespace earmark::mix
