#pragma once

#include "base/matrix.hpp"

namespace earmark::neighbours {

/// A point in the unit square for each row, near those of the rows that are most like it. The same rows give
/// the same map, in time that grows in step with them.
Matrix map_of(const MatrixView& rows);

}  // namespace earmark::neighbours
