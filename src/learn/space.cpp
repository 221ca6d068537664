#include "learn/space.hpp"

#include "base/eigenvectors.hpp"
#include "base/random.hpp"
#include "earmark/error.hpp"
#include "learn/solve.hpp"

namespace earmark::learn {
namespace {

constexpr Index most_landmarks = 3000;  // beyond this many rows, cost grows only in step with them
constexpr Index most_folded = 64;       // outputs for which weights by column are smaller than the rows

/// Centres the columns and makes their variances sum to 1: each the same if `standardise`, else as they are.
Scale scaling(const Matrix& x, bool standardise) {
  Eigen::RowVectorXd sums = Eigen::RowVectorXd::Zero(x.cols());
  Eigen::RowVectorXd squares = sums;
  for (const auto row : x.rowwise()) {
    sums += row.cast<double>();
    squares += row.cast<double>().cwiseAbs2();
  }
  const auto rows = static_cast<double>(x.rows());
  const Vector mean = (sums / rows).cast<float>();
  const Vector variances = (squares / rows - (sums / rows).cwiseAbs2()).cast<float>();
  // A column that varies only by rounding is dropped.
  const auto varies = (variances.array() > 1e-10f * mean.array().square() + 1e-14f).eval();
  const auto count = static_cast<float>(varies.count());
  const Vector spread = standardise ? Vector(count * variances) : Vector::Constant(x.cols(), variances.sum());
  const Vector scale = varies.select(spread.array().max(1e-30f).rsqrt(), 0);
  return {scale, -mean.cwiseProduct(scale)};
}

bool is_affine(const Stage& stage) {
  return std::holds_alternative<Linear>(stage) || std::holds_alternative<Scale>(stage);
}

}  // namespace

Space::Space(const Table& table, ColumnRange range, std::uint64_t seed) : table_(table), range_(range) {
  if (!table.is_wide()) return;
  landmarks_ = Random(seed).sample(first_indices(table.rows()), most_landmarks);
  values_ = dot_products(table.sparse(), table.sparse(), landmarks_, range);
}

Space::Space(const Table& table, Indices columns)
    : table_(table), picked_(std::move(columns)), values_(table.pick(picked_)) {}

Matrix Space::rows(const Indices& rows) const {
  const MatrixView all = values_.size() > 0 ? MatrixView(values_) : MatrixView(table_.dense());
  Matrix chosen(rows.size(), all.cols());
  for (Index i = 0; i < chosen.rows(); ++i) chosen.row(i) = all.row(rows[i]);
  return chosen;
}

Stages Space::fit_transform(const Indices& rows, Matrix& x, const Transform& transform) const {
  const auto& [components, doubled] = transform;
  Stages stages;
  const auto add = [&](auto stage) {
    x = stage.apply(std::move(x));
    stages.emplace_back(std::move(stage));
  };
  if (!has_axes()) {
    // A Nyström map: coordinates in the span of the training rows, which keep every dot product with those.
    Indices own;
    Indices own_rows;
    for (Index i = 0; i < std::ssize(landmarks_); ++i) {
      if (std::ranges::binary_search(rows, landmarks_[i])) {
        own.push_back(i);
        own_rows.push_back(landmarks_[i]);
      }
    }
    if (own.empty()) throw Error("too few of the examples are for training");
    Matrix products = values_(own_rows, own);
    products.diagonal().array() += 1e-3f * products.diagonal().mean();  // as some rows repeat others
    add(Pick{own});
    add(Linear{inverse_root(std::move(products)), Vector::Zero(std::ssize(own))});
  }
  add(scaling(x, has_axes()));
  if (doubled.end > 0 && values_.size() == 0) {
    Scale weighting{.scale = Vector::Ones(x.cols()), .shift = Vector::Zero(x.cols())};
    weighting.scale.segment(doubled.first, doubled.end - doubled.first) *= 2;
    weighting.scale *= std::sqrt(static_cast<float>(x.cols())) / weighting.scale.norm();
    add(weighting);
  }
  if (components > 0) {
    const Index count = std::min({components, x.cols(), x.rows()});
    add(Linear{leading_eigenvectors(column_products(x, x), count), Vector::Zero(count)});
    add(scaling(x, false));
  }
  return stages;
}

Scorer Space::scorer(Stages stages) const {
  Scorer scorer;
  if (!picked_.empty() && !table_.is_wide()) stages.insert(stages.begin(), Pick{picked_});
  if (!picked_.empty() && table_.is_wide()) {
    for (const Index column : picked_) scorer.basis.push_back({{static_cast<std::uint32_t>(column)}, {1}});
  }
  if (!has_axes()) replace_nystrom_map(scorer, stages);
  scorer.stages = std::move(stages);
  return scorer;
}

void Space::replace_nystrom_map(Scorer& scorer, Stages& stages) const {
  for (const Index i : std::get<Pick>(stages[0]).columns)
    scorer.basis.push_back(restricted(table_.sparse()[landmarks_[i]], range_));
  stages.erase(stages.begin());
  const auto rest = std::ranges::find_if_not(stages, is_affine);
  const Stages affine(stages.begin(), rest);
  const Index count = std::ssize(scorer.basis);
  const Vector bias = run(affine, Matrix::Zero(1, count));
  if (bias.size() <= most_folded) {
    // Without their offsets, so that small weights are not lost in rounding against them.
    Stages plain = affine;
    for (auto& stage : plain) {
      if (auto* linear = std::get_if<Linear>(&stage)) linear->bias.setZero();
      if (auto* scale = std::get_if<Scale>(&stage)) scale->shift.setZero();
    }
    scorer.weights =
        transposed_times(scorer.basis, run(plain, Matrix::Identity(count, count)), table_.columns());
    scorer.basis.clear();
    stages.insert(stages.erase(stages.begin(), rest), Scale{Vector::Ones(bias.size()), bias});
  }
}

std::shared_ptr<const Space> Spaces::of(ColumnRange range, std::uint64_t seed) {
  const bool seed_matters = table_.rows() > most_landmarks;
  if (seed_matters) return std::make_shared<Space>(table_, range, seed);
  auto& space = kept_[{range.first, range.end}];
  if (!space) space = std::make_shared<Space>(table_, range, seed);
  return space;
}

}  // namespace earmark::learn
