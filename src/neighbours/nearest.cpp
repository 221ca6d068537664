#include "neighbours/nearest.hpp"

#include <algorithm>

namespace earmark::neighbours {

std::pair<std::size_t, float> nearest(std::span<const Vector> seeds, const Vector& signature) {
  const auto best =
      std::ranges::max_element(seeds, {}, [&](const Vector& seed) { return seed.dot(signature); });
  return {best - seeds.begin(), std::max(1 - best->dot(signature), 0.f)};
}

}  // namespace earmark::neighbours
