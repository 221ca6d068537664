// The experiments of the papers that Earmark grew from. docs/papers.md says how they differ from those.

#include <fmt/format.h>

#include <algorithm>

#include "earmark/error.hpp"
#include "earmark/learn.hpp"
#include "evaluate/protocol.hpp"
#include "training/study.hpp"

namespace earmark {
namespace {

using features::Joined;
using features::Medium;
using training::Dataset;
using Names = std::vector<std::string>;

/// What one paper's experiments share.
struct Lab {
  const Dataset& data;
  Protocol protocol;
  const Settings& settings;

  std::vector<Evaluation> compare(const std::vector<Recipe>& recipes) const {
    std::vector<Joined> sets;
    for (const auto& recipe : recipes) sets.emplace_back(recipe.features);
    return training::compare(data, recipes, sets, protocol, settings);
  }

  /// The same, and with the parts for charts of the features.
  std::vector<Evaluation> explore(const std::vector<Recipe>& recipes) const {
    Lab exploring = *this;
    exploring.protocol.explore = true;
    return exploring.compare(recipes);
  }

  /// One recipe on two labels. `places` are as for `relabelled`.
  Evaluation with_two_labels(const Recipe& recipe, Names labels, const Indices& places) const {
    const Dataset part = relabelled(data, std::move(labels), places);
    auto result = Lab{.data = part, .protocol = protocol, .settings = settings}.compare({recipe})[0];
    result.name = fmt::format("{} against {}", part.labels[0], part.labels[1]);
    return result;
  }
};

/// The kinds of feature in the thesis's table of them.
std::vector<Evaluation> surface_kinds(const Lab& lab) {
  const std::pair<std::string_view, Names> kinds[] = {
      {"earlier work's 9",
       {"lowEnergy", "wavZero_mean", "wavZero_std", "centroid_mean", "centroid_std", "flux_mean", "flux_std",
        "a0", "a1"}},
      {"the paper's own 9",
       {"size", "wavAvAmpl_mean", "wavAvAmpl_std", "wavAvDif_mean", "wavAvDif_std", "maxL_mean", "maxL_std",
        "maxH_mean", "maxH_std"}},
      {"8 of the wave",
       {"lowEnergy", "size", "wavZero_mean", "wavZero_std", "wavAvAmpl_mean", "wavAvAmpl_std",
        "wavAvDif_mean", "wavAvDif_std"}},
      {"8 of the spectrum",
       {"centroid_mean", "centroid_std", "flux_mean", "flux_std", "maxL_mean", "maxL_std", "maxH_mean",
        "maxH_std"}},
      {"2 of rhythm", {"a0", "a1"}}};
  Names names;
  std::vector<Recipe> recipes;
  for (const auto& [name, columns] : kinds) {
    names.emplace_back(name);
    recipes.push_back({.features = "surface", .learner = "bayes", .columns = columns});
  }
  names.insert(names.end(), {"all 18", "the paper's final 13", "selected in each fold"});
  recipes.push_back({.features = "surface", .learner = "bayes"});
  recipes.push_back({.features = "surface13", .learner = "bayes"});
  recipes.push_back({.features = "surface", .learner = "bayes", .select = true});

  auto evaluations = lab.explore(recipes);
  for (std::size_t i = 0; i < evaluations.size(); ++i) {
    evaluations[i].name = names[i];
    for (std::size_t j = 0; j < evaluations[i].comparisons.size(); ++j)
      evaluations[i].comparisons[j].other = names[j < i ? j : j + 1];
  }
  return evaluations;
}

Rerun rerun_surface(const Lab& lab) {
  Rerun rerun;
  rerun.learners = lab.compare(
      recipes_of({.features = {"surface13"}, .learners = {"bayes", "svm-linear", "tree", "nbtree"}}));
  rerun.feature_sets = surface_kinds(lab);
  const Names& labels = lab.data.labels;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    Indices places(labels.size(), 1);
    places[label] = 0;
    rerun.two_labels.push_back(lab.with_two_labels({.features = "surface13", .learner = "bayes"},
                                                   {labels[label], "not " + labels[label]}, places));
  }
  return rerun;
}

Rerun rerun_mfcc(const Lab& lab) {
  return {.learners = lab.explore({{.features = "mfcc-flat", .learner = "mlp"},
                                   {.features = "mfcc-flat", .learner = "svm-linear"},
                                   {.features = "mfcc-flat", .learner = "svm-poly"},
                                   {.features = "mfcc-flat", .learner = "knn", .pca = 3},
                                   {.features = "mfcc-flat", .learner = "tree"}})};
}

/// At most `count` labels, those with the most examples, in their order.
Indices commonest_labels(const Dataset& data, Index count) {
  const Vector examples = data.truth.targets.colwise().sum();
  Indices labels = first_indices(examples.size());
  std::ranges::stable_sort(labels, std::greater(), [&](Index label) { return examples[label]; });
  labels.resize(std::min(count, std::ssize(labels)));
  std::ranges::sort(labels);
  return labels;
}

Rerun rerun_composer(const Lab& lab) {
  constexpr Index most_paired = 6;  // labels, which make 15 pairs
  const Recipe favourite{.features = "melody", .learner = "centroid"};
  Rerun rerun;
  rerun.learners = lab.compare({favourite,
                                {.features = "melody", .learner = "svm-linear", .depth = 1},
                                {.features = "melody", .learner = "knn", .depth = 1}});
  const Names& labels = lab.data.labels;
  const Indices paired = commonest_labels(lab.data, most_paired);
  if (paired.size() < labels.size()) {
    for (auto& evaluation : rerun.learners)
      evaluation.notes.push_back(
          fmt::format("The pairs are of the {} labels with the most examples. For others, keep only those.",
                      most_paired));
  }
  for (const Index first : paired) {
    for (const Index second : paired) {
      if (second <= first) continue;
      Indices places(labels.size(), -1);
      places[first] = 0;
      places[second] = 1;
      rerun.two_labels.push_back(lab.with_two_labels(favourite, {labels[first], labels[second]}, places));
    }
  }
  return rerun;
}

struct Paper {
  std::string_view name;
  std::vector<Joined> sets;
  double holdout = 0;  ///< 0 for ten folds
  Rerun (*rerun)(const Lab& lab);
};

std::vector<Paper> papers_named(std::string_view name, Medium medium) {
  std::vector<Paper> papers{
      {.name = "surface", .sets = {Joined("surface"), Joined("surface13")}, .rerun = rerun_surface},
      {.name = "mfcc", .sets = {Joined("mfcc-flat")}, .holdout = 0.3, .rerun = rerun_mfcc},
      {.name = "composer", .sets = {Joined("melody")}, .rerun = rerun_composer}};
  std::erase_if(papers, [&](const Paper& paper) {
    return name == "all" ? paper.sets[0].medium() != medium : paper.name != name;
  });
  if (papers.empty())
    throw Error(fmt::format("no paper is named \"{}\"; there are surface, mfcc, composer and all", name));
  if (papers[0].sets[0].medium() != medium) {
    throw Error(fmt::format("the {} paper is for {}, and these examples are not", name,
                            medium == Medium::audio ? "MIDI" : "audio"));
  }
  return papers;
}

}  // namespace

std::vector<Evaluation> evaluations_of(const std::vector<Rerun>& reruns) {
  std::vector<Evaluation> all;
  for (const auto& rerun : reruns) {
    for (const auto* some : {&rerun.learners, &rerun.feature_sets, &rerun.two_labels})
      all.insert(all.end(), some->begin(), some->end());
  }
  return all;
}

std::vector<Rerun> rerun_papers(const Examples& examples, const RerunOptions& options,
                                const Settings& settings) {
  std::vector<Rerun> reruns;
  for (const auto& paper : papers_named(options.paper, training::set_for(examples, "").medium())) {
    const Protocol protocol{.holdout = paper.holdout, .seed = options.seed, .repeats = options.repeats};
    evaluation::check(protocol);
    const Dataset data = training::load_dataset(examples, paper.sets, settings);
    if (!data.truth.exclusive())
      throw Error("the papers give each track one label, and some of these examples have several");
    reruns.push_back(paper.rerun({.data = data, .protocol = protocol, .settings = settings}));
    reruns.back().paper = paper.name;
  }
  return reruns;
}

}  // namespace earmark
