#pragma once

#include <memory>

#include "features/patch.hpp"

namespace earmark::features {

/// Sums up the patches of a sound as one row of a feature set. Several ears can share one decoding.
class Ear {
 public:
  virtual ~Ear() = default;

  /// Patches come in the order of time, and none is silent.
  virtual void hear(const Patch& patch) = 0;

  /// After at least one patch.
  virtual std::vector<float> row() = 0;
};

}  // namespace earmark::features
