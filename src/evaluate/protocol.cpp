#include "evaluate/protocol.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "earmark/error.hpp"
#include "learn/table.hpp"

namespace earmark::evaluation {
namespace {

constexpr Index enough_groups = 5;
constexpr int most_repeats = 100;
constexpr std::size_t most_train_sizes = 100;

std::vector<learn::Fold> given_split(const std::vector<Example>& examples, const Indices& groups,
                                     std::vector<std::string>& notes) {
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
  if (leaks > 0) {
    notes.push_back(
        fmt::format("Left out of training for sharing a group with a tested example: {}.", leaks));
  }
  if (fold.train.empty()) return {};
  return {fold};
}

std::vector<learn::Fold> drawn_folds(const Protocol& protocol, const learn::Truth& truth,
                                     std::uint64_t seed) {
  const Indices all = first_indices(truth.targets.rows());
  if (protocol.holdout == 0) return make_folds(truth, all, protocol.folds, seed);
  auto folds = make_folds(truth, all, std::array{protocol.holdout, 1 - protocol.holdout}, seed);
  folds.resize(std::min<std::size_t>(folds.size(), 1));
  return folds;
}

/// `folds` are those of the first repeat.
std::string words_for(const Protocol& protocol, const std::vector<learn::Fold>& folds) {
  const bool is_drawn = !protocol.test && !protocol.split;
  std::string words = fmt::format("{} stratified folds", folds.size());
  if (protocol.holdout > 0) words = fmt::format("a stratified holdout of {:.3g}%", 100 * protocol.holdout);
  if (!is_drawn) words = protocol.test ? "another collection" : "the given split";
  if (is_drawn && protocol.holdout == 0 && folds.empty()) return "no folds";

  if (protocol.repeats > 1) {
    words +=
        fmt::format(", repeated with seeds {} to {}", protocol.seed, protocol.seed + protocol.repeats - 1);
  } else if (is_drawn) {
    words += fmt::format(", seed {}", protocol.seed);
  }
  if (folds.size() == 1)
    words += fmt::format(", {} to train and {} to test", folds[0].train.size(), folds[0].test.size());
  return words;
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
  if (division.repeats[0].folds.size() > 1 && std::ranges::count(groups, 1) > 0)
    note += " With only 1, none is left to learn from while it is tested, so it counts as wrong.";
  division.notes.push_back(note);
}

}  // namespace

void check(const Protocol& protocol) {
  if (protocol.folds < 2) throw Error("there must be at least 2 folds");
  if (!(protocol.holdout >= 0 && protocol.holdout < 1)) throw Error("the holdout must be between 0 and 1");
  const bool has_folds = protocol.folds != Protocol().folds;
  if (has_folds + (protocol.holdout > 0) + protocol.split + protocol.test.has_value() > 1)
    throw Error("give only one of folds, a holdout, a split and a collection to test on");
  if (protocol.repeats < 1 || protocol.repeats > most_repeats)
    throw Error(fmt::format("there must be from 1 to {} repeats", most_repeats));
  const auto is_share = [](double share) { return share > 0 && share <= 1; };
  if (!std::ranges::all_of(protocol.train_sizes, is_share) || protocol.train_sizes.size() > most_train_sizes)
    throw Error(
        fmt::format("a learning curve takes up to {} shares, each above 0 and at most 1", most_train_sizes));
}

Division divide(const Protocol& protocol, const std::vector<Example>& examples,
                const std::vector<std::string>& labels, const learn::Truth& truth,
                const Indices& known_groups) {
  Division division;
  const bool is_given = protocol.split || protocol.test;
  const auto given =
      is_given ? given_split(examples, known_groups, division.notes) : std::vector<learn::Fold>();
  for (int repeat = 0; repeat < protocol.repeats; ++repeat) {
    const std::uint64_t seed = protocol.seed + repeat;
    division.repeats.push_back(
        {.seed = seed, .folds = is_given ? given : drawn_folds(protocol, truth, seed)});
  }
  const auto& folds = division.repeats[0].folds;
  division.words = words_for(protocol, folds);
  note_small_labels(division, labels, truth,
                    folds.size() == 1 ? folds[0].train : first_indices(std::ssize(examples)));
  return division;
}

}  // namespace earmark::evaluation
