#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "earmark/producer.hpp"

namespace earmark::mix {

/// The percentiles of one value or more, interpolated between neighbours.
inline Usual usual_of(std::vector<float> values) {
  std::ranges::sort(values);
  const auto quantile = [&](float share) {
    const float at = share * static_cast<float>(values.size() - 1);
    const auto below = static_cast<std::size_t>(at);
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], at - std::floor(at));
  };
  return {.low = quantile(0.1f), .middle = quantile(0.5f), .high = quantile(0.9f)};
}

/// The same for what `measure` gives for each item.
Usual usual_of(const auto& items, const auto& measure) {
  std::vector<float> values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(std::invoke(measure, item));
  return usual_of(std::move(values));
}

inline float median_of(std::span<const float> values) {
  return usual_of({values.begin(), values.end()}).middle;
}

}  // namespace earmark::mix
