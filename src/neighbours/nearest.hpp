#pragma once

#include <span>
#include <utility>

#include "base/matrix.hpp"

namespace earmark::neighbours {

/// Which of the seeds a signature is nearest to, and 1 - their cosine. Signatures have unit length.
std::pair<std::size_t, float> nearest(std::span<const Vector> seeds, const Vector& signature);

}  // namespace earmark::neighbours
