#include "cli/recipe.hpp"

namespace earmark::cli {

std::vector<CLI::Option*> RecipeOptions::add_to(CLI::App& verb) {
  add_examples(verb, source, examples);
  verb.add_option(
          "--group", examples.group,
          "What stays on one side of a test (default: a work, an artist, an album, or what sounds alike)")
      ->option_text("COLUMN|none");
  verb.add_option("--seed", seed, "For the folds and the learner (default: 0)")->option_text("N");
  std::vector options = {
      add_repeatable(verb, "--features", features, feature_help)->delimiter(',')->option_text("NAME"),
      add_repeatable(verb, "--learner", learners,
                     "ridge-rbf, logistic, ridge, bayes, svm-linear, svm-poly, svm-rbf, knn, tree, nbtree, "
                     "mlp or centroid (default: the best for the features). evaluate compares a list of "
                     "these, or of features")
          ->delimiter(',')
          ->option_text("NAME"),
      verb.add_option("--pca", common.pca, "Keep this many principal components")
          ->check(within(1, 100'000))
          ->option_text("N"),
      verb.add_flag("--select", common.select, "Choose a few features by greedy forward selection"),
      verb.add_option("--depth", common.depth,
                      "How many intervals make a run, for melody (default: chosen in the folds)")
          ->check(within(1, 4))
          ->option_text("N"),
      verb.add_option("--setting", common.setting,
                      "The learner's C, k, lambda or alpha (default: chosen in the folds)")
          ->option_text("X")};
  for (auto* option : options) option->group("Recipe");
  return options;
}

std::vector<Recipe> RecipeOptions::recipes() const {
  const std::vector<std::string> unnamed{""};
  const bool has_melody = std::ranges::count(features, "melody") > 0;
  std::vector<Recipe> all;
  for (const auto& set : features.empty() ? unnamed : features) {
    for (const auto& learner : learners.empty() ? unnamed : learners) {
      auto& recipe = all.emplace_back(common);
      recipe.features = set;
      recipe.learner = learner;
      if (set != "melody" && has_melody) recipe.depth = 0;
    }
  }
  return all;
}

}  // namespace earmark::cli
