#pragma once

#include "base/matrix.hpp"

namespace earmark::dsp {

/// The sum of x[t] x[t + lag] over all the rows, for each lag below `lags`.
Vector autocorrelation(const MatrixView& x, Index lags);

}  // namespace earmark::dsp
