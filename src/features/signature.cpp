#include "features/signature.hpp"

#include "features/musicnn.hpp"

namespace earmark::features {

Vector signature(std::span<const float> dense, const std::vector<SparseRow>& sparse) {
  if (sparse.empty()) return as_vector(dense.subspan(first_unit_column, signature_size)).normalized();
  // A count sketch: adding the columns into a few, each with a random sign, nearly keeps distances.
  constexpr std::uint32_t golden_ratio = 0x9e3779b1;  // Knuth's multiplicative hash
  Vector sums = Vector::Zero(signature_size);
  for (std::size_t i = 0; i < sparse[0].columns.size(); ++i) {
    const std::uint32_t column = sparse[0].columns[i];
    const std::uint32_t hash = column * column * golden_ratio;
    const float sign = hash >> 31 != 0 ? 1 : -1;
    sums[column % signature_size] += sign * sparse[0].values[i];
  }
  return sums.normalized();
}

}  // namespace earmark::features
