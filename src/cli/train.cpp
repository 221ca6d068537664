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

constexpr std::string_view standard_output = "/dev/stdout";

std::vector<std::string> summary(const std::filesystem::path& output, const Model& model,
                                 const Evaluation& evaluation) {
  std::vector lines{fmt::format("Wrote {}: {}", output.native(), fmt::join(model.labels(), ", ")),
                    "Recipe: " + evaluation.recipe, "Protocol: " + evaluation.protocol};
  if (evaluation.answers.empty()) {
    lines.emplace_back("Cross-validated accuracy: unknown, as all examples are of one group");
  } else {
    lines.push_back(sure_line(evaluation));
    lines.push_back("Cross-validated accuracy: " + accuracy_line(evaluation));
  }
  return lines;
}

void run(const Options& options, Context& context) {
  const auto recipes = recipes_of(options.grid);
  if (recipes.size() > 1)
    throw CLI::ValidationError("train takes one recipe, not lists; evaluate compares several");
  check_output(options.output, model_format);
  const auto examples = read_examples(options.source, options.examples, context.settings);
  const auto [model, evaluation] = train(examples, recipes[0], options.seed, context.settings);
  model.save(options.output);

  auto& console = context.console;
  report_failures({evaluation}, console);
  for (const auto& note : evaluation.notes) console.say(note);
  for (const auto& line : summary(options.output, model, evaluation)) {
    if (options.output == standard_output) {
      console.say(line);
    } else {
      console.print(printable(line) + '\n');
    }
  }
}

}  // namespace

void add_train(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb("train", "Learn your own categories from examples",
                                          "~/Crates -o crates.model");
  add_output(verb, options->output, "model")->required()->option_text("FILE");
  options->add_to(verb);
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
