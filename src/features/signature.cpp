#include "features/signature.hpp"

#include "features/musicnn.hpp"

namespace earmark::features {

Vector signature(std::span<const float> dense, const std::vector<SparseRow>& sparse) {
  if (sparse.empty()) return as_vector(dense.subspan(first_unit_column, signature_size)).normalized();
  // Folding the columns with random signs keeps distances, near enough.
  Vector sums = Vector::Zero(signature_size);
  for (std::size_t i = 0; i < sparse[0].columns.size(); ++i) {
    const std::uint32_t column = sparse[0].columns[i], hash = column * column * 0x9e3779b1;
    sums[column % signature_size] += hash >> 31 ? sparse[0].values[i] : -sparse[0].values[i];
  }
  return sums.normalized();
}

}  // namespace earmark::features
