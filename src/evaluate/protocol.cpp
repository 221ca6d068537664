#include "evaluate/protocol.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "earmark/error.hpp"
#include "learn/table.hpp"

namespace earmark::evaluation {
namespace {

constexpr Index few_groups = 5;

Plan given_split(const std::vector<Example>& examples, const learn::Truth& truth) {
  learn::Fold fold;
  std::set<Index> tested_groups;
  for (Index i = 0; i < std::ssize(examples); ++i) {
    if (examples[i].split == "test") fold.test.push_back(i), tested_groups.insert(truth.groups[i]);
    if (examples[i].split == "train" || examples[i].split == "valid") fold.train.push_back(i);
  }
  if (fold.test.empty() || fold.train.empty())
    throw Error(fmt::format("no usable example is for {}", fold.test.empty() ? "testing" : "training"));
  Plan plan;
  if (const auto leaks =
          std::erase_if(fold.train, [&](Index i) { return tested_groups.contains(truth.groups[i]); })) {
    plan.notes.push_back(
        fmt::format("Left out of training for sharing a group with a tested example: {}.", leaks));
  }
  if (!fold.train.empty()) plan.folds = {fold};
  return plan;
}

void note_small_labels(Plan& plan, const std::vector<std::string>& labels, const learn::Truth& truth,
                       const Indices& used) {
  const Indices groups = truth.groups_with_label(used);
  std::vector<std::string> small;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    if (groups[label] < few_groups) small.push_back(fmt::format("{} ({})", labels[label], groups[label]));
  }
  if (small.empty()) return;
  plan.notes.push_back(
      fmt::format("Too few independent examples to learn or judge well: {}. A label needs two, in "
                  "different groups, to be tested fairly at all.",
                  fmt::join(small, ", ")));
}

}  // namespace

Plan make_plan(const Protocol& protocol, const std::vector<Example>& examples,
               const std::vector<std::string>& labels, const learn::Truth& truth) {
  const Indices all = first_indices(std::ssize(examples));
  Plan plan;
  if (protocol.split || protocol.test) {
    plan = given_split(examples, truth);
    plan.words = protocol.test ? "another collection" : "the given split";
  } else if (protocol.holdout > 0) {
    plan.folds = make_folds(truth, all, std::array{protocol.holdout, 1 - protocol.holdout}, protocol.seed);
    plan.folds.resize(std::min<std::size_t>(plan.folds.size(), 1));
    plan.words =
        fmt::format("a stratified holdout of {:.3g}%, seed {}", 100 * protocol.holdout, protocol.seed);
  } else {
    plan.folds = make_folds(truth, all, protocol.folds, protocol.seed);
    plan.words = plan.folds.empty()
                     ? "no folds"
                     : fmt::format("{} stratified folds, seed {}", plan.folds.size(), protocol.seed);
  }
  if (plan.folds.size() == 1)
    plan.words +=
        fmt::format(", {} to train and {} to test", plan.folds[0].train.size(), plan.folds[0].test.size());
  note_small_labels(plan, labels, truth, plan.folds.size() == 1 ? plan.folds[0].train : all);
  return plan;
}

}  // namespace earmark::evaluation
