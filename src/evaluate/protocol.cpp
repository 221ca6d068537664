#include "evaluate/protocol.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "earmark/error.hpp"
#include "learn/table.hpp"

namespace earmark::evaluation {
namespace {

constexpr Index enough_groups = 5;

Division given_split(const std::vector<Example>& examples, const Indices& groups) {
  learn::Fold fold;
  for (Index i = 0; i < std::ssize(examples); ++i) {
    if (examples[i].split == "test") fold.test.push_back(i);
    if (examples[i].split == "train" || examples[i].split == "valid") fold.train.push_back(i);
  }
  if (fold.test.empty() || fold.train.empty())
    throw Error(fmt::format("no usable example is for {}", fold.test.empty() ? "testing" : "training"));

  std::set<Index> tested_groups;
  for (const Index i : fold.test) tested_groups.insert(groups[i]);
  const auto leaks = std::erase_if(fold.train, [&](Index i) { return tested_groups.contains(groups[i]); });
  Division division;
  if (leaks > 0) {
    division.notes.push_back(
        fmt::format("Left out of training for sharing a group with a tested example: {}.", leaks));
  }
  if (!fold.train.empty()) division.folds = {fold};
  return division;
}

void note_small_labels(Division& division, const std::vector<std::string>& labels, const learn::Truth& truth,
                       const Indices& used) {
  const Indices groups = truth.groups_with_label(used);
  std::vector<std::string> small;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    if (groups[label] < enough_groups) small.push_back(fmt::format("{} ({})", labels[label], groups[label]));
  }
  if (small.empty()) return;
  auto note = fmt::format("Fewer than {} unrelated examples, so the figures are rough: {}.", enough_groups,
                          fmt::join(small, ", "));
  if (division.folds.size() > 1 && std::ranges::count(groups, 1) > 0)
    note += " With only 1, none is left to learn from while it is tested, so it counts as wrong.";
  division.notes.push_back(note);
}

}  // namespace

Division divide(const Protocol& protocol, const std::vector<Example>& examples,
                const std::vector<std::string>& labels, const learn::Truth& truth,
                const Indices& known_groups) {
  const Indices all = first_indices(std::ssize(examples));
  Division division;
  auto& folds = division.folds;
  if (protocol.split || protocol.test) {
    division = given_split(examples, known_groups);
    division.words = protocol.test ? "another collection" : "the given split";
  } else if (protocol.holdout > 0) {
    folds = make_folds(truth, all, std::array{protocol.holdout, 1 - protocol.holdout}, protocol.seed);
    folds.resize(std::min<std::size_t>(folds.size(), 1));
    division.words =
        fmt::format("a stratified holdout of {:.3g}%, seed {}", 100 * protocol.holdout, protocol.seed);
  } else {
    folds = make_folds(truth, all, protocol.folds, protocol.seed);
    division.words =
        folds.empty() ? "no folds" : fmt::format("{} stratified folds, seed {}", folds.size(), protocol.seed);
  }
  if (folds.size() == 1)
    division.words +=
        fmt::format(", {} to train and {} to test", folds[0].train.size(), folds[0].test.size());
  note_small_labels(division, labels, truth, folds.size() == 1 ? folds[0].train : all);
  return division;
}

}  // namespace earmark::evaluation
