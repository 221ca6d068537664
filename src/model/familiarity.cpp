#include <algorithm>

#include "base/random.hpp"
#include "model/recipe.hpp"

namespace earmark::model {
namespace {

using namespace learn;

constexpr Index most_prototypes = 1000;
constexpr Index most_wide_prototypes = 64;  // each is as large as a label's weights
constexpr Index most_probes = 1000;
constexpr float turned_away = 0.05f;  // the share of new examples of the same kind that the gate may refuse

}  // namespace

Scorer familiarity_gate(const Table& table, const Truth& truth) {
  const Indices all = first_indices(table.examples());
  const Indices prototypes = Random(1).sample(all, table.is_wide() ? most_wide_prototypes : most_prototypes);
  const Indices probes = Random(2).sample(all, most_probes);

  // Of an example with several rows, the middle one is the prototype.
  Indices rows;
  for (const Index example : prototypes)
    rows.push_back(table.rows_of({example})[table.row_count(example) / 2]);
  Scorer gate;
  if (table.is_wide()) {  // the likeness is the dot product with a prototype of unit length
    for (const Index row : rows)
      as_mutable_vector(gate.basis.emplace_back(table.sparse()[row]).values).normalize();
  } else {
    Matrix x = table.dense()(rows, Eigen::all);
    gate.stages = Space(table, {}, 0).fit_transform(rows, x, {});
    gate.stages.emplace_back(Kernel{x, 0.5f});
  }

  const Matrix likeness = gate.score(table.subset(probes));
  std::vector<float> nearest;
  for (const bool by_group : {true, false}) {  // if all are of one group, by example
    for (Index i = 0; i < likeness.rows(); ++i) {
      float best = -INFINITY;
      for (Index j = 0; j < likeness.cols(); ++j) {
        const bool related =
            by_group ? truth.groups[probes[i]] == truth.groups[prototypes[j]] : probes[i] == prototypes[j];
        if (!related) best = std::max(best, likeness(i, j));
      }
      if (std::isfinite(best)) nearest.push_back(best);
    }
    if (!nearest.empty()) break;
  }
  std::ranges::sort(nearest);
  const float least = nearest.at(static_cast<std::size_t>(turned_away * static_cast<float>(nearest.size())));
  gate.stages.emplace_back(Scale{Vector::Ones(likeness.cols()), Vector::Constant(likeness.cols(), -least)});
  return gate;
}

}  // namespace earmark::model
