#include "learn/sparse.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace earmark::learn {
namespace {

constexpr Index block_columns = 1024;
constexpr Index cached_columns = 2048;
constexpr Index block_rows = 256;
constexpr Index dense_share = 10;  // a column that one row in this many uses is quicker to multiply densely

/// Calls visit(column - first, value) for a row's entries in a range.
void for_each_in(const SparseRow& row, ColumnRange range, auto visit) {
  std::size_t i = std::ranges::lower_bound(row.columns, range.first) - row.columns.begin();
  for (; i < row.columns.size() && row.columns[i] < range.end; ++i)
    visit(row.columns[i] - range.first, row.values[i]);
}

/// Adds the products over one block of columns: the common ones as a matrix, and the rare ones by lists.
void add_block(const SparseRows& rows, const SparseRows& others, const Indices& chosen, ColumnRange block,
               Matrix& sums) {
  std::vector<std::vector<std::pair<int, float>>> users(block.end - block.first);
  for (int j = 0; j < std::ssize(chosen); ++j) {
    for_each_in(others[chosen[j]], block,
                [&](Index column, float value) { users[column].emplace_back(j, value); });
  }
  Indices dense_place(users.size(), -1);
  Index common = 0;
  for (std::size_t column = 0; column < users.size(); ++column) {
    if (std::ssize(users[column]) * dense_share > std::ssize(chosen)) dense_place[column] = common++;
  }
  Matrix right = Matrix::Zero(common, sums.cols());
  for (std::size_t column = 0; column < users.size(); ++column) {
    if (dense_place[column] < 0) continue;
    for (const auto& [j, value] : users[column]) right(dense_place[column], j) = value;
  }

  parallel_for((sums.rows() + block_rows - 1) / block_rows, [&](Index part) {
    const Index first = part * block_rows;
    const Index count = std::min(block_rows, sums.rows() - first);
    Matrix left = Matrix::Zero(count, common);
    for (Index i = 0; i < count; ++i) {
      float* out = &sums(first + i, 0);
      for_each_in(rows[first + i], block, [&](Index column, float value) {
        if (dense_place[column] >= 0) {
          left(i, dense_place[column]) = value;
        } else {
          for (const auto& [j, other] : users[column]) out[j] += value * other;
        }
      });
    }
    if (common > 0) sums.middleRows(first, count) += product(left, right);
  });
}

/// Adds a block of a row times the weights to the `sums` from `output` on. It takes as many outputs at once
/// as fit in the registers, and the rest in the narrower widths.
template <int Width, int... Narrower>
void add_products(const SparseRow& row, ColumnRange block, const Matrix& weights, Index output, float* sums) {
  using Strip = Eigen::Matrix<float, 1, Width>;
  for (; output + Width <= weights.cols(); output += Width) {
    Strip strip = Strip::Map(sums + output);
    for_each_in(row, block, [&](Index column, float value) {
      strip += value * Strip::Map(&weights(block.first + column, output));
    });
    Strip::Map(sums + output) = strip;
  }
  if constexpr (sizeof...(Narrower) > 0) add_products<Narrower...>(row, block, weights, output, sums);
}

}  // namespace

Matrix times(const SparseRows& rows, const Matrix& weights) {
  Matrix out = Matrix::Zero(std::ssize(rows), weights.cols());
  // A block of the weights at a time, which stays in the cache for all the rows.
  for (Index first = 0; first < weights.rows(); first += cached_columns) {
    const ColumnRange block{first, std::min(first + cached_columns, weights.rows())};
    for (Index i = 0; i < out.rows(); ++i)
      add_products<48, 16, 4, 2, 1>(rows[i], block, weights, 0, out.row(i).data());
  }
  return out;
}

Matrix transposed_times(const SparseRows& rows, const Matrix& weights, Index columns) {
  Matrix out = Matrix::Zero(columns, weights.cols());
  for (Index i = 0; i < weights.rows(); ++i) {
    for_each_in(rows[i], {0, columns},
                [&](Index column, float value) { out.row(column) += value * weights.row(i); });
  }
  return out;
}

Matrix dot_products(const SparseRows& rows, const SparseRows& others, const Indices& chosen,
                    ColumnRange range) {
  Matrix sums = Matrix::Zero(std::ssize(rows), std::ssize(chosen));
  if (sums.size() == 0) return sums;
  Index entries = 1;
  for (const Index j : chosen) entries += std::ssize(others[j].columns);
  // Sparser rows go in wider blocks, so that each pass over the sums does about the same work.
  const Index width =
      block_columns * std::clamp<Index>((range.end - range.first) * sums.cols() / entries, 1, 16);
  for (Index first = range.first; first < range.end; first += width) {
    add_block(rows, others, chosen, {first, std::min(first + width, range.end)}, sums);
  }
  return sums;
}

SparseRow restricted(const SparseRow& row, ColumnRange range) {
  SparseRow part;
  for_each_in(row, range, [&](Index column, float value) {
    part.columns.push_back(column + range.first);
    part.values.push_back(value);
  });
  return part;
}

}  // namespace earmark::learn
