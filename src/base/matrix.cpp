#include "base/matrix.hpp"

#include "base/kernel.hpp"

namespace earmark {
namespace {

constexpr Index panel_columns = 64;
constexpr Index panel_depth = 128;  // a panel is 32 kB, and stays in the first cache
constexpr Index block_rows = 240;   // so that the rows of a stay in the second
constexpr Index few_rows = 24;      // of a, for which copying b into panels costs more than it saves

/// a b, where b is any expression: it is read once, into panels.
template <class Right>
Matrix multiply(const MatrixView& a, const Right& b) {
  const Index depth = b.rows();
  const Index columns = padded_columns(b.cols());
  Vector panels(depth * columns);
  for (Index j = 0; j < columns; j += panel_columns) {
    const Index width = std::min(panel_columns, columns - j);
    const Index used = std::min(width, b.cols() - j);
    Eigen::Map<Matrix> panel(panels.data() + j * depth, depth, width);
    if (used < width) panel.setZero();
    panel.leftCols(used) = b.middleCols(j, used);
  }

  Matrix c = Matrix::Zero(a.rows(), columns);
  for (Index i = 0; i < a.rows(); i += block_rows) {
    for (Index j = 0; j < columns; j += panel_columns) {
      const Index width = std::min(panel_columns, columns - j);
      for (Index k = 0; k < depth; k += panel_depth) {
        compute({.a = a.data() + i * a.outerStride() + k,
                 .a_stride = a.outerStride(),
                 .b = panels.data() + j * depth + k * width,
                 .b_stride = width,
                 .c = &c(i, j),
                 .c_stride = columns,
                 .rows = std::min(block_rows, a.rows() - i),
                 .columns = width,
                 .depth = std::min(panel_depth, depth - k),
                 .combine = Product::Combine::add});
      }
    }
  }
  if (columns == b.cols()) return c;
  return c.leftCols(b.cols());
}

}  // namespace

Matrix product(const MatrixView& a, const MatrixView& b) {
  // With few rows, b is read where it lies, as far as it has whole vectors of columns.
  const Index whole = b.cols() / kernel_columns * kernel_columns;
  if (a.rows() > few_rows || whole == 0) return multiply(a, b);
  Matrix c = Matrix::Zero(a.rows(), b.cols());
  for (Index k = 0; k < b.rows(); k += panel_depth) {  // in the same steps, so that it rounds the same
    compute({.a = a.data() + k,
             .a_stride = a.outerStride(),
             .b = b.data() + k * b.outerStride(),
             .b_stride = b.outerStride(),
             .c = c.data(),
             .c_stride = c.cols(),
             .rows = a.rows(),
             .columns = whole,
             .depth = std::min(panel_depth, b.rows() - k),
             .combine = Product::Combine::add});
  }
  if (whole < b.cols()) c.rightCols(b.cols() - whole) = multiply(a, b.rightCols(b.cols() - whole));
  return c;
}

Matrix row_products(const MatrixView& a, const MatrixView& b) { return multiply(a, b.transpose()); }

Matrix column_products(const MatrixView& a, const MatrixView& b) {
  Matrix sum = Matrix::Zero(a.cols(), b.cols());
  // In blocks, so that a tall matrix is never copied whole.
  for (Index i = 0; i < a.rows(); i += 2 * panel_depth) {
    const Index rows = std::min(2 * panel_depth, a.rows() - i);
    sum += product(Matrix(a.middleRows(i, rows).transpose()), b.middleRows(i, rows));
  }
  return sum;
}

}  // namespace earmark
