#include "dsp/autocorrelation.hpp"

#include "base/kernel.hpp"

namespace earmark::dsp {

Vector autocorrelation(const MatrixView& x, Index lags) {
  const Index columns = padded_columns(lags);
  const Matrix filter = x;
  Matrix padded = Matrix::Zero(x.rows(), x.cols() + columns);
  Vector sums(columns);
  padded.leftCols(x.cols()) = x;
  // A convolution, with x itself as its one filter.
  compute({.a = filter.data(),
           .b = padded.data(),
           .b_stride = padded.cols(),
           .c = sums.data(),
           .rows = 1,
           .columns = columns,
           .depth = x.rows(),
           .taps = x.cols()});
  return sums.head(lags);
}

}  // namespace earmark::dsp
