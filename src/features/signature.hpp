#pragma once

#include "base/matrix.hpp"
#include "features/feature_set.hpp"
#include "net/shape.hpp"

namespace earmark::features {

inline constexpr int signature_size = net::unit_count;

/// Signatures nearer than this are of one recording (another encoding, level or cut), or of one piece's
/// notes. Different pieces of MAESTRO are 0.39 apart at the least.
constexpr float duplicate_distance(Medium medium) { return medium == Medium::audio ? 0.13f : 0.3f; }

/// A vector of unit length, from an ok analysis by the usual set of its medium.
Vector signature(std::span<const float> dense, const std::vector<SparseRow>& sparse = {});

}  // namespace earmark::features
