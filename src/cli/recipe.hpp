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
  RecipeGrid grid;
  std::uint64_t seed = 0;

  /// Adds EXAMPLES, --group and --seed. It adds the recipe's options under `heading`, and returns those.
  std::vector<CLI::Option*> add_to(CLI::App& verb, const std::string& heading = "Recipe");
};

}  // namespace earmark::cli
