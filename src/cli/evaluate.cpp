#include <fmt/format.h>

#include "cli/figures.hpp"
#include "cli/recipe.hpp"
#include "earmark/output.hpp"
#include "earmark/report.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options : RecipeOptions {
  Protocol protocol;
  std::filesystem::path model, test, answers, report;
  std::string format;
};

constexpr std::string_view answers_start = "features,learner,path,truth,best,sure";
constexpr OutputFormat answers_format = {
    .name = "a CSV table", .extensions = ".csv", .first_bytes = answers_start};

std::string answers_csv(const std::vector<Evaluation>& evaluations) {
  auto text = fmt::format("{},{}", answers_start, csv_row(evaluations[0].labels));
  for (const auto& e : evaluations) {
    for (const auto& answer : e.answers) {
      const auto truth = joined(answer.truth, "; ", [&](int label) { return e.labels[label]; });
      std::vector<std::string> cells{
          e.features, e.learner, answer.path, truth, e.labels[answer.best], answer.sure ? "yes" : "no"};
      for (const float score : answer.scores) cells.push_back(decimal(score, 6));
      text += csv_row(cells);
    }
  }
  return text;
}

std::vector<Evaluation> evaluations_for(Options options, const Settings& settings) {
  const auto recipes = options.recipes();
  const auto examples = read_examples(options.source, options.examples, settings);
  options.protocol.seed = options.seed;
  options.protocol.split = !options.examples.split.empty();
  options.protocol.explore = !options.report.empty();
  if (!options.test.empty()) options.protocol.test = read_examples(options.test, options.examples, settings);
  if (!options.model.empty())
    return {evaluate(examples, Model::open(options.model), options.protocol, settings)};
  return evaluate(examples, recipes, options.protocol, settings);
}

void run(const Options& options, Context& context) {
  if (options.answers == "-" || options.report == "-")
    throw CLI::ValidationError("the figures go to stdout, so --answers and --report need a file");
  if (!options.answers.empty()) check_output(options.answers, answers_format);
  if (!options.report.empty()) check_output(options.report, page_format);
  const auto evaluations = evaluations_for(options, context.settings);
  const bool one = evaluations.size() == 1;
  if (options.format == "json") {
    const auto objects = joined(evaluations, ",\n ", [](const Evaluation& e) { return to_json(e); });
    context.console.print(one ? objects + '\n' : '[' + objects + "]\n");
  } else {
    context.console.print(one ? tables(evaluations[0]) : comparison_table(evaluations));
  }
  say_notes(evaluations, context.console);
  if (!options.answers.empty()) context.console.save(options.answers, answers_csv(evaluations));
  if (!options.report.empty()) context.console.save(options.report, to_html(evaluations, options.report));
}

}  // namespace

void add_evaluate(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb("evaluate", "Measure how often a recipe or a model is right",
                                          "~/Crates --features mfcc,musicnn --report crates.html");
  auto* model =
      verb.add_option("--model", options->model, "Test this model file or built-in model, not a recipe");
  for (auto* option : options->add_to(verb)) model->excludes(option);
  model->option_text("FILE|NAME");

  const std::array protocols = {
      verb.add_option("--folds", options->protocol.folds, "Cross-validate in K folds (default: 10)")
          ->check(within(2, 1'000'000))
          ->option_text("K"),
      verb.add_option("--holdout", options->protocol.holdout, "Test on this share, such as 0.3")
          ->check(within(0.001, 0.999))
          ->option_text("FRACTION"),
      verb.add_option("--split", options->examples.split, "Test on the rows that this column marks test")
          ->option_text("COLUMN"),
      verb.add_option("--test", options->test, "Test on another collection")->option_text("EXAMPLES")};
  for (std::size_t i = 0; i < protocols.size(); ++i) {
    protocols[i]->group("Protocol");
    for (std::size_t j = 0; j < i; ++j) protocols[i]->excludes(protocols[j]);
  }
  model->excludes(protocols[0])->excludes("--seed");
  add_format(verb, options->format, {"table", "json"});
  verb.add_option("--answers", options->answers, "Also write each tested example's scores")
      ->option_text("FILE.csv");
  verb.add_option("--report", options->report, "Also draw the results on a page")->option_text("FILE.html");
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
