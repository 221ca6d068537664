#pragma once

#include "base/matrix.hpp"

namespace earmark::dsp {

/// The sum of x[t] x[t + lag], for each lag below `lags`.
Vector autocorrelation(const Vector& x, Index lags);

}  // namespace earmark::dsp
