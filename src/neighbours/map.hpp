#pragma once

#include "base/matrix.hpp"

namespace earmark::neighbours {

/// A point in the unit square for each row, near those of the rows that are most like it. The same rows give
/// the same map, in time that is proportional to their number.
Matrix map_of(const MatrixView& rows);

}  // namespace earmark::neighbours
