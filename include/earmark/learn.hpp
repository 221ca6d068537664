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
  int pca = 0;                   ///< principal components to keep; 0 for no PCA
  bool select = false;           ///< greedy forward selection of features
  int depth = 0;                 ///< of melody's n-grams
  std::optional<float> setting;  ///< the learner's C, k, lambda or alpha
};

/// Which examples are tested. At most one of `holdout`, `split` and `test` is given; with none, folds are
/// used.
struct Protocol {
  int folds = 10;
  double holdout = 0;            ///< the share that is tested
  bool split = false;            ///< go by the examples' own `split`
  std::optional<Examples> test;  ///< another collection
  std::uint64_t seed = 0;
  bool explore = false;  ///< also fill in the parts for reports
};

struct Training {
  Model model;
  Evaluation evaluation;  ///< of the recipe, in folds; it has no answers if the examples cannot be divided
};

/// The same examples, recipe and seed give the same model at any number of jobs.
Training train(const Examples& examples, const Recipe& recipe = {}, std::uint64_t seed = 0,
               const Settings& settings = {});

/// One evaluation for each recipe, all on the same folds.
std::vector<Evaluation> evaluate(const Examples& examples, const std::vector<Recipe>& recipes,
                                 const Protocol& protocol = {}, const Settings& settings = {});

/// A finished model, on all of the examples, or on those that a split marks for testing.
Evaluation evaluate(const Examples& examples, const Model& model, const Protocol& protocol = {},
                    const Settings& settings = {});

}  // namespace earmark

#pragma GCC visibility pop
