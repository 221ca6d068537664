#include "features/signature.hpp"

#include "features/musicnn.hpp"

namespace earmark::features {

Vector signature(std::span<const float> dense, const std::vector<SparseRow>& sparse) {
  if (sparse.empty()) return as_vector(dense.subspan(first_unit_column, signature_size)).normalized();
  Vector sums = Vector::Zero(signature_size);  // the columns are hashed with signs already, so they can be folded
  for (std::size_t i = 0; i < sparse[0].columns.size(); ++i) sums[sparse[0].columns[i] % signature_size] += sparse[0].values[i];
  return sums.normalized();
}

}  // namespace earmark::features
