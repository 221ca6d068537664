#include "yours/lessons.hpp"

#include <algorithm>

namespace earmark::yours {
namespace {

constexpr float weight_of_denial = 0.3f;  // "not this" tells nothing of the other labels, yet holds them down
constexpr float slip_rate[] = {0.01f};    // so that one slip of the finger cannot decide the calibration

std::vector<Key> groups_of(const std::vector<Example>& examples) {
  std::vector<Key> groups;
  for (const auto& example : examples) groups.push_back(example.track->group());
  return groups;
}

}  // namespace

std::vector<Example> by_artist(const std::vector<Example>& examples) {
  std::vector<Example> ordered;
  for (const auto place : grouped(groups_of(examples))) ordered.push_back(examples[place]);
  return ordered;
}

std::vector<TrackId> ids_of(const std::vector<Example>& examples) {
  std::vector<TrackId> ids;
  for (const auto& example : examples) ids.push_back(example.track->id);
  return ids;
}

void drop_unheard(std::vector<Example>& examples, Sounds& sounds) {
  Index kept = 0;
  for (Index i = 0; i < std::ssize(examples); ++i) {
    if (!sounds.is_heard[i]) continue;
    examples[kept] = examples[i];
    sounds.rows.row(kept) = sounds.rows.row(i);
    sounds.is_music[kept] = sounds.is_music[i];
    ++kept;
  }
  examples.resize(kept);
  sounds.rows.conservativeResize(kept, Eigen::NoChange);
  sounds.is_music.resize(kept);
  sounds.is_heard.assign(kept, true);
}

Lessons lessons_of(const std::vector<Example>& examples, Matrix points, Matrix starts, float noise) {
  Matrix targets = Matrix::Zero(starts.rows(), starts.cols());
  Vector noises(starts.rows());
  for (Index i = 0; i < targets.rows(); ++i) {
    const auto& evidence = *examples[i].evidence;
    if (examples[i].names_genre()) {
      for (const int label : evidence.is) targets(i, label) = 1.f / static_cast<float>(evidence.is.size());
      noises[i] = noise / evidence.weight();
    } else {
      targets.row(i) = starts.row(i);
      for (const int label : evidence.is_not) targets(i, label) = 0;
      noises[i] = noise / weight_of_denial;
    }
  }
  return {.points = std::move(points),
          .starts = std::move(starts),
          .targets = std::move(targets),
          .noise = std::move(noises),
          .groups = groups_of(examples)};
}

void calibrate(Fit& fit, const std::vector<Example>& examples, const Lessons& lessons, Belief belief) {
  std::unordered_map<Key, float> sizes;
  for (const auto group : lessons.groups) ++sizes[group];
  // The first artist with a label of the person's own could not have been guessed, and so tells nothing.
  std::unordered_map<int, Key> first_with;
  Vector weights = Vector::Zero(std::ssize(examples));
  for (Index i = 0; i < weights.size(); ++i) {
    const auto group = lessons.groups[i];
    bool was_possible = examples[i].evidence->none;
    for (const int label : examples[i].evidence->is) {
      const bool was_used = first_with.try_emplace(label, group).first->second != group;
      was_possible = was_possible || was_used || lessons.starts(i, label) > 0;
    }
    // An artist's tracks are neither independent nor all the same.
    if (was_possible) weights[i] = 1 / std::sqrt(sizes[group]);
  }
  fit.regression.sharpness =
      calibrate(fit.prequential, lessons.targets, weights, belief, slip_rate).sharpness;
}

Record record_of(const Fit& fit, const std::vector<Example>& examples) {
  Record record;
  std::unordered_set<Key> groups;
  for (Index i = 0; i < std::ssize(examples); ++i) {
    const auto& labels = examples[i].evidence->is;
    if (labels.empty()) continue;
    Index best = 0;
    fit.held_out.row(i).maxCoeff(&best);
    ++record.examples;
    record.right += std::ranges::count(labels, best);
    groups.insert(examples[i].track->group());
  }
  record.groups = groups.size();
  return record;
}

}  // namespace earmark::yours
