#include "dsp/autocorrelation.hpp"

#include "base/kernel.hpp"

namespace earmark::dsp {

Vector autocorrelation(const Vector& x, Index lags) {
  const Index columns = padded_columns(lags);
  Vector padded = Vector::Zero(x.size() + columns), sums(columns);
  padded.head(x.size()) = x;
  compute({x.data(), 0, padded.data(), 0, sums.data(), 0, 1, columns, 1, x.size()});
  return sums.head(lags);
}

}  // namespace earmark::dsp
