#include "cli/recipe.hpp"

namespace earmark::cli {

std::vector<CLI::Option*> RecipeOptions::add_to(CLI::App& verb, const std::string& heading) {
  add_examples(verb, source, examples);
  verb.add_option(
          "--group", examples.group,
          "What stays on one side of a test (default: a work, an artist, an album, or what sounds alike)")
      ->option_text("COLUMN|none");
  verb.add_option("--seed", seed, "For the folds and the learner (default: 0)")->option_text("N");
  const auto add_list = [&](const std::string& name, auto& values, const std::string& text,
                            const std::string& help) {
    return add_repeatable(verb, name, values, help)->delimiter(',')->option_text(text);
  };
  std::vector options = {
      add_list("--features", grid.features, "NAME", feature_help),
      add_list("--learner", grid.learners, "NAME",
               "ridge-rbf, logistic, ridge, bayes, svm-linear, svm-poly, svm-rbf, knn, tree, nbtree, "
               "mlp or centroid (default: the best for the features)"),
      add_list("--setting", grid.settings, "X",
               "The learner's C, k, lambda or alpha (default: chosen in the folds)"),
      add_list("--pca", grid.pca, "N", "Keep this many principal components, or 0 for no PCA")
          ->check(within(0, 100'000)),
      add_list("--depth", grid.depths, "N",
               "How many intervals make a run, for melody (default: chosen in the folds)")
          ->check(within(1, 4)),
      add_list("--columns", grid.columns, "NAME,NAME...",
               "Use just these features, such as a0,a1 of surface"),
      verb.add_flag("--select", grid.select, "Choose a few features by greedy forward selection")};
  for (auto* option : options) option->group(heading);
  return options;
}

}  // namespace earmark::cli
