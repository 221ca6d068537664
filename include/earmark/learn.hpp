#pragma once

#include <cstdint>
#include <optional>

#include "earmark/evaluation.hpp"
#include "earmark/examples.hpp"
#include "earmark/model.hpp"

#pragma GCC visibility push(default)

namespace earmark {

/// How to make a model. What is left empty or 0, Earmark chooses.
struct Recipe {
  std::string features, learner;
  int pca = 0;                       ///< principal components to keep; 0 for no PCA
  bool select = false;               ///< greedy forward selection of features
  int depth = 0;                     ///< of melody's n-grams
  std::optional<float> setting;      ///< the learner's C, k, lambda or alpha
  std::vector<std::string> columns;  ///< the names of the only features to use; empty for all

  bool operator==(const Recipe&) const = default;
};

/// Lists of a recipe's parts. An empty list leaves that part to Earmark.
struct RecipeGrid {
  std::vector<std::string> features, learners;
  std::vector<int> pca, depths;
  std::vector<float> settings;
  bool select = false;
  std::vector<std::string> columns;
};

/// Every combination, once. A setting or a depth is left off the recipes that have no use for it, provided
/// that some other recipe has.
std::vector<Recipe> recipes_of(const RecipeGrid& grid);

/// Which examples are tested. At most one of `holdout`, `split` and `test` is given; with none, folds are
/// used.
struct Protocol {
  int folds = 10;
  double holdout = 0;            ///< the share that is tested
  bool split = false;            ///< go by the examples' own `split`
  std::optional<Examples> test;  ///< another collection
  std::uint64_t seed = 0;
  bool explore = false;             ///< also fill in the parts for reports
  int repeats = 1;                  ///< run it all this often, with the seeds from `seed` up
  std::vector<double> train_sizes;  ///< for a learning curve: shares of the training examples, up to 1
};

/// For Protocol::train_sizes.
inline constexpr std::array usual_train_sizes = {0.1, 0.2, 0.4, 0.6, 0.8, 1.0};

struct Training {
  Model model;
  Evaluation evaluation;  ///< of the recipe, in folds; it has no answers if the examples cannot be divided
};

/// The same examples, recipe and seed give the same model at any number of jobs.
Training train(const Examples& examples, const Recipe& recipe = {}, std::uint64_t seed = 0,
               const Settings& settings = {});

/// One evaluation for each recipe, all on the same folds, with a paired test for each two of them.
std::vector<Evaluation> evaluate(const Examples& examples, const std::vector<Recipe>& recipes,
                                 const Protocol& protocol = {}, const Settings& settings = {});

/// A finished model, on all of the examples, or on those that a split marks for testing.
Evaluation evaluate(const Examples& examples, const Model& model, const Protocol& protocol = {},
                    const Settings& settings = {});

/// The experiments of one of the papers that Earmark grew from, on other examples.
struct Rerun {
  std::string paper;                 ///< "surface", "mfcc" or "composer"
  std::vector<Evaluation> learners;  ///< the paper's learners, its favourite first
  std::vector<Evaluation>
      feature_sets;                    ///< surface: each kind of its features, and last a selection from all
  std::vector<Evaluation> two_labels;  ///< surface: each label against the rest; composer: each pair
};

/// All of them, paper by paper, in the order above.
std::vector<Evaluation> evaluations_of(const std::vector<Rerun>& reruns);

struct RerunOptions {
  std::string paper = "all";  ///< or one of Rerun's; "all" stands for those that suit the examples
  std::uint64_t seed = 0;
  int repeats = 1;
};

/// Each paper brings its own recipes and folds. Related examples stay together, as in any evaluation.
std::vector<Rerun> rerun_papers(const Examples& examples, const RerunOptions& options = {},
                                const Settings& settings = {});

}  // namespace earmark

#pragma GCC visibility pop
