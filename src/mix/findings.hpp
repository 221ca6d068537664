#pragma once

#include "mix/comparison.hpp"

namespace earmark::mix {

/// What differs, with causes before their effects.
std::vector<Finding> findings_of(const Comparison& comparison);

}  // namespace earmark::mix
