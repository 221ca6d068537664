#include "yours/training_set.hpp"

#include <algorithm>

namespace earmark::yours {
namespace {

// "Not this" has the prior as its target for the other labels, of which it says nothing. So it counts for
// less.
constexpr float weight_of_denial = 0.3f;

// The share of corrections that are taken to be mistakes, so that one of them cannot decide the calibration.
constexpr float slip_rate[] = {0.01f};

std::vector<Hash> groups_of(const std::vector<Example>& examples) {
  std::vector<Hash> groups;
  for (const auto& example : examples) groups.push_back(example.track->group());
  return groups;
}

}  // namespace

void drop_unheard(std::vector<Example>& examples, Sounds& sounds) {
  Index kept = 0;
  for (Index i = 0; i < std::ssize(examples); ++i) {
    if (!sounds.is_heard(i)) continue;
    examples[kept] = examples[i];
    sounds.rows.row(kept) = sounds.rows.row(i);
    sounds.kinds[kept] = sounds.kinds[i];
    ++kept;
  }
  examples.resize(kept);
  sounds.rows.conservativeResize(kept, Eigen::NoChange);
  sounds.kinds.resize(kept);
}

TrainingSet training_set_of(const std::vector<Example>& examples, Matrix points, Matrix priors, float noise) {
  Matrix targets = Matrix::Zero(priors.rows(), priors.cols());
  Vector noises(priors.rows());
  for (Index i = 0; i < targets.rows(); ++i) {
    const auto& evidence = *examples[i].evidence;
    if (examples[i].names_genre()) {
      for (const int label : evidence.is) targets(i, label) = 1.f / static_cast<float>(evidence.is.size());
      noises[i] = noise / evidence.weight();
    } else {
      targets.row(i) = priors.row(i);
      for (const int label : evidence.is_not) targets(i, label) = 0;
      noises[i] = noise / weight_of_denial;
    }
  }
  return {.points = std::move(points),
          .priors = std::move(priors),
          .targets = std::move(targets),
          .noise = std::move(noises),
          .groups = groups_of(examples)};
}

void calibrate(Fit& fit, const std::vector<Example>& examples, const TrainingSet& data,
               SharpnessPrior prior) {
  std::unordered_map<Hash, float> sizes;
  for (const auto group : data.groups) ++sizes[group];
  // The first artist with a label of the person's own could not have been guessed, and so tells nothing.
  std::unordered_map<int, Hash> first_with;
  Vector weights = Vector::Zero(std::ssize(examples));
  for (Index i = 0; i < weights.size(); ++i) {
    const auto group = data.groups[i];
    bool was_possible = examples[i].evidence->none;
    for (const int label : examples[i].evidence->is) {
      const bool was_used = first_with.try_emplace(label, group).first->second != group;
      was_possible = was_possible || was_used || data.priors(i, label) > 0;
    }
    // An artist's n tracks are correlated, so together they weigh as much as √n independent ones.
    if (was_possible) weights[i] = 1 / std::sqrt(sizes[group]);
  }
  fit.regression.sharpness = calibrate(fit.prequential, data.targets, weights, prior, slip_rate).sharpness;
}

HeldOutCounts held_out_counts(const Fit& fit, const std::vector<Example>& examples) {
  HeldOutCounts counts;
  std::unordered_set<Hash> groups;
  for (Index i = 0; i < std::ssize(examples); ++i) {
    const auto& labels = examples[i].evidence->is;
    if (labels.empty()) continue;
    Index best = 0;
    fit.held_out.row(i).maxCoeff(&best);
    ++counts.examples;
    counts.right += std::ranges::count(labels, best);
    groups.insert(examples[i].track->group());
  }
  counts.groups = groups.size();
  return counts;
}

}  // namespace earmark::yours
