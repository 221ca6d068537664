// A trained model has two gates. One asks whether a track is near any example. Distances tell noise from
// music but hardly one genre from the next, so the other asks whether the built-in genre model hears it as it
// hears the examples of some label.

#include "model/familiarity.hpp"

#include <algorithm>
#include <numeric>

#include "base/random.hpp"
#include "features/joined.hpp"
#include "learn/space.hpp"

namespace earmark::model {
namespace {

using namespace learn;

float quantile(std::vector<float> values, float share) {
  std::ranges::sort(values);
  return values.at(static_cast<std::size_t>(share * static_cast<float>(values.size())));
}

struct NearnessRule {
  Index prototypes;  ///< the most examples that it keeps
  Index probes;      ///< the most examples that its limit is measured on
  float slack = 1;   ///< what the limit's squared distance is multiplied by
};

constexpr NearnessRule usual_rule{.prototypes = 1000, .probes = 200};
constexpr NearnessRule wide_rule{.prototypes = 64, .probes = 200};  // each is as large as a label's weights
constexpr NearnessRule rule_beside_genres{.prototypes = 128, .probes = 200, .slack = 1.25f};
constexpr float share_too_far = 0.05f;  // of new examples of the same kind, before the slack
constexpr float nearness_gamma = 0.5f;

/// Scores the similarity to each prototype: an RBF kernel or, for a wide table, a dot product.
Scorer similarity_to(const Table& table, const Indices& prototypes) {
  Indices rows;  // of an example with several, the middle one
  for (const Index example : prototypes)
    rows.push_back(table.rows_of({example})[table.row_count(example) / 2]);
  Scorer scorer;
  if (table.is_wide()) {
    for (const Index row : rows) {
      scorer.basis.push_back(table.sparse()[row]);
      as_mutable_vector(scorer.basis.back().values).normalize();
    }
  } else {
    Matrix x = table.dense()(rows, Eigen::all);
    scorer.stages = Space(table, {}, 0).fit_transform(rows, x, {});
    scorer.stages.emplace_back(Kernel{.support = x, .gamma = nearness_gamma});
  }
  return scorer;
}

/// Lets through what is about as near to some example as the examples are to those of other groups.
Scorer nearness_gate(const Table& table, const Truth& truth, const Indices& examples, NearnessRule rule) {
  if (examples.size() < 2) return {};
  const Indices prototypes = Random(1).sample(examples, rule.prototypes);
  const Indices probes = Random(2).sample(examples, rule.probes);
  Scorer gate = similarity_to(table, prototypes);
  const Matrix similarities = gate.score(table.subset(probes));

  const auto nearest_unless = [&](auto are_related) {
    std::vector<float> nearest;
    for (Index i = 0; i < similarities.rows(); ++i) {
      float best = -INFINITY;
      for (Index j = 0; j < similarities.cols(); ++j) {
        if (!are_related(probes[i], prototypes[j])) best = std::max(best, similarities(i, j));
      }
      if (std::isfinite(best)) nearest.push_back(best);
    }
    return nearest;
  };
  auto nearest = nearest_unless([&](Index a, Index b) { return truth.groups[a] == truth.groups[b]; });
  if (nearest.empty()) nearest = nearest_unless(std::equal_to());  // all are of one group

  const float least = std::pow(quantile(std::move(nearest), share_too_far), rule.slack);
  gate.stages.emplace_back(Scale{.scale = Vector::Ones(similarities.cols()),
                                 .shift = Vector::Constant(similarities.cols(), -least)});
  return gate;
}

// A track's profile is the square roots of its genre probabilities. The dot product of two profiles is their
// Bhattacharyya coefficient, from 0 for no genre in common to 1 for the same mixture.

constexpr Index most_profiles = 200;  // of each label

// A label is of one kind of music if its median example is this close to its mean. It then lets through all
// but share_unlike of its own, with a limit from loosest to close: any looser, and the neighbouring genres
// come in.
constexpr float close = 0.8f;
constexpr float loosest = 0.74f;
constexpr float share_unlike = 0.1f;
// The genre model's doubts are about what people would call a track. Without some of them, genres lie further
// apart.
constexpr float sharpness = 1.2f;

/// The profiles that lie within `least` of a centre.
struct Region {
  Vector centre;
  float least = close;
};

/// Greedily covers most of the profiles, the densest part first. This is for a label such as a mood.
void cover(const Matrix& profiles, std::vector<Region>& regions) {
  const Matrix closeness = row_products(profiles, profiles);
  const Matrix support = (closeness.array() - loosest).max(0);
  Vector uncovered = Vector::Ones(profiles.rows());
  while (uncovered.mean() > share_unlike) {
    Index seed = 0;
    (uncovered * support).cwiseProduct(uncovered).maxCoeff(&seed);
    const Vector members = (closeness.row(seed).array() > close).select(uncovered, 0);
    regions.push_back({.centre = (members * profiles).normalized()});
    uncovered = ((regions.back().centre * profiles.transpose()).array() > close).select(0, uncovered);
    uncovered[seed] = 0;
  }
}

/// Adds the regions for the profiles of one label.
void add_regions(const Matrix& profiles, std::vector<Region>& regions) {
  const Vector sum = profiles.colwise().sum();
  const Vector centre = sum.normalized();
  std::vector<float> to_centre;
  std::vector<float> to_others;  // as for a new example, which had no part in the mean
  for (const auto profile : profiles.rowwise()) {
    to_centre.push_back(profile.dot(centre));
    to_others.push_back(profile.dot((sum - profile).normalized()));
  }
  if (quantile(to_centre, 0.5f) < close) return cover(profiles, regions);
  regions.push_back(
      {.centre = centre, .least = std::clamp(quantile(to_others, share_unlike), loosest, close)});
}

/// `heard` are the table's columns that the genre model reads.
Scorer genre_gate(const Definition& genres, ColumnRange heard, const Table& table, const Truth& truth,
                  const Indices& examples) {
  Scorer gate = genres.scorer;
  if (heard.end - heard.first < table.columns()) {
    Pick pick{.columns = Indices(heard.end - heard.first)};
    std::iota(pick.columns.begin(), pick.columns.end(), heard.first);
    gate.stages.insert(gate.stages.begin(), std::move(pick));
  }
  const Index count = std::ssize(genres.labels);
  gate.stages.emplace_back(Scale{.scale = Vector::Constant(count, sharpness), .shift = Vector::Zero(count)});
  gate.stages.emplace_back(Softmax{});
  gate.stages.emplace_back(SquareRoot{});

  std::vector<Indices> by_label(truth.targets.cols());
  for (const Index example : examples) {
    for (Index label = 0; label < truth.targets.cols(); ++label) {
      if (truth.targets(example, label) > 0) by_label[label].push_back(example);
    }
  }
  std::vector<Region> regions;
  for (const auto& own : by_label) {
    if (!own.empty()) add_regions(gate.score(table.subset(Random(1).sample(own, most_profiles))), regions);
  }

  Linear margins{.weights = Matrix(count, regions.size()), .bias = Vector(regions.size())};
  for (Index i = 0; i < std::ssize(regions); ++i) {
    margins.weights.col(i) = regions[i].centre;
    margins.bias[i] = -regions[i].least;
  }
  gate.stages.emplace_back(std::move(margins));
  return gate;
}

}  // namespace

void add_gates(Definition& model, const Table& table, const Truth& truth, const Indices& examples) {
  const Model genres = Model::built_in("genre");
  const auto& heard = features::feature_set(genres.features());
  const auto first = features::Joined(model.features).first_column_of(heard);
  if (!first) {
    model.gate = nearness_gate(table, truth, examples, table.is_wide() ? wide_rule : usual_rule);
    return;
  }
  model.gate = nearness_gate(table, truth, examples, rule_beside_genres);
  model.genre_gate =
      genre_gate(genres.definition(), {*first, *first + heard.columns}, table, truth, examples);
}

}  // namespace earmark::model
