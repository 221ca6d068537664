#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/figures.hpp"
#include "cli/recipe.hpp"
#include "earmark/output.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options : RecipeOptions {
  std::filesystem::path output;
};

void run(const Options& options, Context& context) {
  const auto recipes = options.recipes();
  if (recipes.size() > 1)
    throw CLI::ValidationError("train takes one feature set and one learner; evaluate compares several");
  check_output(options.output, model_format);
  const auto examples = read_examples(options.source, options.examples, context.settings);
  const auto [model, evaluation] = train(examples, recipes[0], options.seed, context.settings);
  model.save(options.output);

  auto& console = context.console;
  say_notes({evaluation}, console);
  console.print(
      printable(fmt::format("Wrote {}: {}", options.output.native(), fmt::join(model.labels(), ", "))) +
      '\n');
  console.print(fmt::format("Recipe: {}\nProtocol: {}\n", evaluation.recipe, printable(evaluation.protocol)));
  console.print(fmt::format(
      "Cross-validated accuracy: {}\n",
      evaluation.answers.empty() ? "unknown, as all examples are of one group" : accuracy_line(evaluation)));
}

}  // namespace

void add_train(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb("train", "Learn your own categories from examples",
                                          "~/Crates -o crates.model");
  verb.add_option("-o,--output", options->output, "The model to write")->required()->option_text("FILE");
  options->add_to(verb);
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
