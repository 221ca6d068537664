#include "dsp/autocorrelation.hpp"

#include "base/kernel.hpp"

namespace earmark::dsp {

Vector autocorrelation(const Vector& x, Index lags) {
  const Index columns = padded_columns(lags);
  Vector padded = Vector::Zero(x.size() + columns);
  Vector sums(columns);
  padded.head(x.size()) = x;
  // A convolution of one row, with x itself as the filter.
  compute({.a = x.data(),
           .b = padded.data(),
           .c = sums.data(),
           .rows = 1,
           .columns = columns,
           .depth = 1,
           .taps = x.size()});
  return sums.head(lags);
}

}  // namespace earmark::dsp
