#include "learn/truth.hpp"

#include <algorithm>
#include <map>

#include "base/random.hpp"

namespace earmark::learn {
namespace {

/// Each group's count of each label.
std::map<Index, Vector> label_counts(const Truth& truth, const Indices& examples) {
  std::map<Index, Vector> counts;
  for (const Index example : examples) {
    counts.try_emplace(truth.groups[example], Vector::Zero(truth.targets.cols())).first->second +=
        truth.targets.row(example);
  }
  return counts;
}

}  // namespace

Indices Truth::groups_with_label(const Indices& examples) const {
  Indices found(targets.cols());
  for (const auto& [group, counts] : label_counts(*this, examples)) {
    for (Index label = 0; label < counts.size(); ++label) found[label] += counts[label] > 0;
  }
  return found;
}

double Truth::accuracy(const Matrix& scores, const Indices& examples) const {
  double right = 0;
  for (Index i = 0, best = 0; i < scores.rows(); ++i) {
    scores.row(i).maxCoeff(&best);
    right += targets(examples[i], best);
  }
  return right / static_cast<double>(scores.rows());
}

std::vector<Fold> make_folds(const Truth& truth, const Indices& examples, std::span<const double> shares,
                             std::uint64_t seed) {
  const auto counts = label_counts(truth, examples);
  // Large groups are placed first, in an order that the seed stirs.
  Random random(seed);
  std::vector<std::pair<float, Index>> order;
  for (const auto& [group, labels] : counts)
    order.emplace_back(-labels.sum() * (1 + 2 * random.uniform()), group);
  std::ranges::sort(order);

  const Vector totals = truth.targets(examples, Eigen::all).colwise().sum().cwiseMax(1);
  Matrix filled = Matrix::Zero(std::ssize(shares), totals.size());
  std::map<Index, Index> part_of;
  for (const auto& [key, group] : order) {
    const Vector& added = counts.at(group);
    const auto fullness = [&](Index part) {  // in this group's labels, and for a tie in all
      const double in_labels = (filled.row(part) + added / 2).cwiseQuotient(totals).dot(added);
      return std::pair(in_labels / shares[part], filled.row(part).sum() / shares[part]);
    };
    Index best = 0;
    for (Index part = 1; part < filled.rows(); ++part) best = fullness(part) < fullness(best) ? part : best;
    filled.row(best) += added;
    part_of[group] = best;
  }

  std::vector<Fold> folds(shares.size());
  for (const Index example : examples) {
    const Index own = part_of[truth.groups[example]];
    for (Index part = 0; part < std::ssize(folds); ++part)
      (part == own ? folds[part].test : folds[part].train).push_back(example);
  }
  std::erase_if(folds, [](const Fold& fold) { return fold.train.empty() || fold.test.empty(); });
  return folds;
}

std::vector<Fold> make_folds(const Truth& truth, const Indices& examples, int count, std::uint64_t seed) {
  return make_folds(truth, examples, std::vector(std::min<std::size_t>(count, examples.size()), 1.0), seed);
}

Vector balanced_weights(const Truth& truth, const Indices& examples) {
  const auto counts = label_counts(truth, examples);
  // A copy, since Eigen's view would copy all of its indices for each row that is summed.
  const Matrix targets = truth.targets(examples, Eigen::all);
  Matrix shares = targets;
  for (Index i = 0; i < shares.rows(); ++i)
    shares.row(i).array() /= counts.at(truth.groups[examples[i]]).array().max(1).sqrt();
  shares.array().rowwise() /= shares.colwise().sum().array().max(1e-6f).eval();
  const Vector weights = shares.rowwise().sum().cwiseQuotient(targets.rowwise().sum()).transpose();
  return weights / weights.mean();
}

}  // namespace earmark::learn
