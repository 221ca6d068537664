#pragma once

#include "cli/verbs.hpp"
#include "earmark/learn.hpp"

/// What train, evaluate and features share.
namespace earmark::cli {

inline constexpr const char* feature_help =
    "For audio: musicnn (default), groove, surface, surface13, mfcc, mfcc-flat. For MIDI: score (default), "
    "composition, melody. A plus joins sets, as in mfcc+groove";

struct RecipeOptions {
  std::filesystem::path source;
  ExampleOptions examples;
  std::vector<std::string> features, learners;
  Recipe common;
  std::uint64_t seed = 0;

  /// Adds EXAMPLES, --group and RECIPE, and returns the options that make no sense for a finished model.
  std::vector<CLI::Option*> add_to(CLI::App& verb);

  /// Each feature set with each learner.
  std::vector<Recipe> recipes() const;
};

}  // namespace earmark::cli
