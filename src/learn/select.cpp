#include "learn/select.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"

namespace earmark::learn {

Vector separation(const Table& table, const Truth& truth, const Indices& examples) {
  using Sums = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Index labels = truth.targets.cols();
  Sums sums = Sums::Zero(labels, table.columns());
  Sums squares = Sums::Zero(1, table.columns());
  Eigen::ArrayXd counts = Eigen::ArrayXd::Constant(labels, 1e-9);
  for (const Index example : examples) {
    for (Index label = 0; label < labels; ++label) {
      if (truth.targets(example, label) == 0) continue;
      for (const Index row : table.rows_of({example})) {
        table.for_each_value(row, [&](Index column, double value) {
          sums(label, column) += value;
          squares(0, column) += value * value;
        });
        ++counts[label];
      }
    }
  }
  const Sums of_mean = sums.colwise().sum().square() / counts.sum();
  const Sums between = (sums.square().colwise() / counts).colwise().sum() - of_mean;
  return (between / (squares * (1 + 1e-6) - of_mean + 1e-30)).max(0).cast<float>();
}

Indices best_columns(const Vector& values, ColumnRange range, Index count) {
  Indices columns(range.end - range.first);
  std::iota(columns.begin(), columns.end(), range.first);
  std::ranges::stable_sort(columns, std::greater(), [&](Index column) { return values[column]; });
  columns.resize(std::min(count, std::ssize(columns)));
  return columns;
}

std::vector<SelectionStep> select_columns(Indices candidates,
                                          const std::function<double(const Indices&)>& accuracy_of) {
  constexpr std::size_t patience = 3;
  std::vector<SelectionStep> path;
  Indices chosen;
  std::size_t best_size = 0;
  while (!candidates.empty() && path.size() < best_size + patience) {
    std::vector<double> accuracies(candidates.size());
    parallel_for(candidates.size(), [&](std::size_t i) {
      Indices columns = chosen;
      columns.push_back(candidates[i]);
      accuracies[i] = accuracy_of(columns);
    });
    const auto best = std::ranges::max_element(accuracies) - accuracies.begin();
    path.push_back({candidates[best], accuracies[best]});
    chosen.push_back(candidates[best]);
    candidates.erase(candidates.begin() + best);
    if (best_size == 0 || path.back().accuracy > path[best_size - 1].accuracy) best_size = path.size();
  }
  path.resize(best_size);
  return path;
}

}  // namespace earmark::learn
