#pragma once

#include <span>
#include <vector>

#include "base/matrix.hpp"

namespace earmark::meter {

/// Finds flattened peaks at any level, since a track may have been turned down after it clipped. Lossy coding
/// and resampling ripple the flat tops, but the samples still pile up at one height.
class Clipping {
 public:
  explicit Clipping(std::size_t channels) : channels_(static_cast<Index>(channels)) {}

  /// Takes about a second of interleaved frames.
  void add(std::span<const float> samples);

  /// How many samples were clipped in each of those seconds.
  std::vector<float> counts() const;

 private:
  struct Second {
    float peak = 0;
    float flat = 0;  ///< samples in flat tops
  };

  /// Samples that stand out of the distribution at one height.
  struct Pile {
    float height = 0;
    float samples = 0;
  };

  Index flat_top_at(std::span<const float> samples, Index at) const;
  Pile find_pile() const;

  Index channels_;
  std::vector<Second> seconds_;
  float peak_ = 0;
  std::vector<double> histogram_;  ///< of the samples that are near the peak, by their height
  double samples_ = 0;
};

}  // namespace earmark::meter
