#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "cli/figures.hpp"
#include "cli/recipe.hpp"
#include "earmark/error.hpp"
#include "earmark/output.hpp"
#include "earmark/report.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options : RecipeOptions {
  Protocol protocol;
  bool learning_curve = false;
  std::filesystem::path model, test, answers, report, folder;
  std::string paper, format;
  std::vector<std::string> tables;

  bool asks_for(std::string_view kind) const {
    return std::ranges::count(tables, kind) + std::ranges::count(tables, "all") > 0;
  }
};

constexpr std::string_view answers_start = "features,learner,path,truth,best,sure";
constexpr OutputFormat answers_format = {
    .name = "a CSV table", .extensions = ".csv", .first_bytes = answers_start};

/// Whether the features, the learner and the path would not tell the rows apart.
bool needs_more_columns(const std::vector<Evaluation>& evaluations) {
  std::set<std::pair<std::string, std::string>> recipes;
  for (const auto& e : evaluations) recipes.emplace(e.features, e.learner);
  return recipes.size() < evaluations.size() || evaluations[0].repeats.size() > 1;
}

std::string answers_csv(const std::vector<Evaluation>& evaluations) {
  const bool is_longer = needs_more_columns(evaluations);
  auto last_columns = evaluations[0].labels;
  if (is_longer) last_columns.insert(last_columns.end(), {"recipe", "seed", "fold"});
  auto text = fmt::format("{},{}", answers_start, csv_row(last_columns));
  for (const auto& e : evaluations) {
    for (const auto& answer : e.answers) {
      const auto truth = joined(answer.truth, "; ", [&](int label) { return e.labels[label]; });
      std::vector<std::string> cells{
          e.features, e.learner, answer.path, truth, e.labels[answer.best], answer.sure ? "yes" : "no"};
      for (const float score : answer.scores) cells.push_back(decimal(score, 6));
      if (is_longer) {
        const auto& fold = e.folds[answer.fold];
        cells.insert(cells.end(), {e.name, std::to_string(fold.seed), std::to_string(fold.number)});
      }
      text += csv_row(cells);
    }
  }
  return text;
}

std::vector<Evaluation> evaluations_for(Options options, const Settings& settings) {
  const auto recipes = recipes_of(options.grid);
  const auto examples = read_examples(options.source, options.examples, settings);
  auto& protocol = options.protocol;
  protocol.seed = options.seed;
  protocol.split = !options.examples.split.empty();
  protocol.explore = !options.report.empty() || !options.folder.empty() || options.asks_for("features");
  if (options.learning_curve && protocol.train_sizes.empty())
    protocol.train_sizes.assign(usual_train_sizes.begin(), usual_train_sizes.end());
  if (!options.test.empty()) protocol.test = read_examples(options.test, options.examples, settings);
  if (!options.model.empty()) return {evaluate(examples, Model::open(options.model), protocol, settings)};
  return evaluate(examples, recipes, protocol, settings);
}

std::string json_of(const std::vector<Evaluation>& evaluations) {
  const auto objects = joined(evaluations, ",\n ", [](const Evaluation& e) { return to_json(e); });
  return evaluations.size() == 1 ? objects + '\n' : '[' + objects + "]\n";
}

std::string tables_of(const Figures& figures, const std::vector<Evaluation>& evaluations,
                      const Options& options) {
  const bool has_headline = options.tables.empty() && options.format == "table" && evaluations.size() == 1;
  const bool is_one_table = options.format == "csv" && options.paper.empty();
  const auto is_wanted = [&](const ResultTable& table) {
    const bool is_summary = table.caption.kind == "summary";
    if (!options.tables.empty()) return options.asks_for(table.caption.kind);
    return is_summary ? !has_headline : table.is_main && !is_one_table;
  };
  const std::map<std::string, std::string (*)(const ResultTable&)> writers = {
      {"table", to_text}, {"csv", to_csv}, {"markdown", to_markdown}, {"latex", to_latex}};

  std::vector<std::string> parts;
  if (has_headline) parts.push_back(headline(evaluations[0]));
  std::set<std::string> kinds{"all"};
  for (const auto& table : figures.tables) {
    kinds.insert(table.caption.kind);
    if (is_wanted(table)) parts.push_back(writers.at(options.format)(table));
  }
  for (const auto& kind : options.tables) {
    if (!kinds.contains(kind))
      throw Error(fmt::format("this run has no table of {}; it has {}", kind, fmt::join(kinds, ", ")));
  }
  return fmt::to_string(fmt::join(parts, "\n"));
}

void check_outputs(const Options& options) {
  if (options.answers == "-" || options.report == "-" || options.folder == "-")
    throw CLI::ValidationError(
        "the figures go to stdout, so --answers and --report need a file, and --export a folder");
  if (options.format == "json" && !options.tables.empty())
    throw CLI::ValidationError("JSON has every figure, so --table needs another --format");
  if (!options.answers.empty()) check_output(options.answers, answers_format);
  if (!options.report.empty()) check_output(options.report, page_format);
  if (!options.folder.empty()) check_figures_folder(options.folder);
}

/// Saves and prints `results`, which are evaluations or reruns.
void present(const auto& results, const std::vector<Evaluation>& evaluations, const Options& options,
             Context& context) {
  auto& console = context.console;
  const bool needs_figures = options.format != "json" || !options.folder.empty();
  const auto figures = needs_figures ? figures_of(results) : Figures();
  if (!options.answers.empty()) console.save(options.answers, answers_csv(evaluations));
  if (!options.report.empty()) console.save(options.report, to_html(results, options.report));
  if (!options.folder.empty()) save_figures(figures, options.folder, context.settings);
  console.print(options.format == "json" ? json_of(evaluations) : tables_of(figures, evaluations, options));
  report_failures(evaluations, console);
  for (const auto& note : notes_of(results)) console.say(note);
}

void run(const Options& options, Context& context) {
  check_outputs(options);
  const auto& settings = context.settings;
  if (options.paper.empty()) {
    const auto evaluations = evaluations_for(options, settings);
    return present(evaluations, evaluations, options, context);
  }
  const RerunOptions rerun{.paper = options.paper, .seed = options.seed, .repeats = options.protocol.repeats};
  const auto reruns =
      rerun_papers(read_examples(options.source, options.examples, settings), rerun, settings);
  present(reruns, evaluations_of(reruns), options, context);
}

void add_protocol(CLI::App& verb, Options& options) {
  auto& protocol = options.protocol;
  const std::array divisions = {
      verb.add_option("--folds", protocol.folds, "Cross-validate in K folds (default: 10)")
          ->check(within(2, 1'000'000))
          ->option_text("K"),
      verb.add_option("--holdout", protocol.holdout, "Test on this share, such as 0.3")
          ->check(within(0.001, 0.999))
          ->option_text("FRACTION"),
      verb.add_option("--split", options.examples.split, "Test on the rows that this column marks test")
          ->option_text("COLUMN"),
      verb.add_option("--test", options.test, "Test on another collection")->option_text("EXAMPLES")};
  for (std::size_t i = 0; i < divisions.size(); ++i) {
    divisions[i]->group("Protocol")->excludes("--paper");
    for (std::size_t j = 0; j < i; ++j) divisions[i]->excludes(divisions[j]);
  }
  const std::array additions = {
      verb.add_option("--repeats", protocol.repeats,
                      "Run it N times, with the seeds from --seed up, and pool the answers")
          ->check(within(1, 100))
          ->option_text("N"),
      verb.add_flag("--learning-curve", options.learning_curve,
                    "Also learn from 10%, 20%, 40% and so on of the training examples")
          ->excludes("--paper"),
      add_repeatable(verb, "--train-sizes", protocol.train_sizes,
                     "A learning curve with these shares, such as 0.25,0.5,1")
          ->delimiter(',')
          ->check(within(0.001, 1.0))
          ->option_text("LIST")
          ->excludes("--paper")};
  for (auto* option : additions) option->group("Protocol")->excludes("--model");
}

void add_outputs(CLI::App& verb, Options& options) {
  const std::vector<std::string> kinds = {
      "summary",   "pairs",       "repeats",   "folds",    "learning-curve", "labels",      "against-rest",
      "confusion", "calibration", "selection", "features", "scores",         "label-pairs", "all"};
  add_format(verb, options.format, {"table", "json", "csv", "markdown", "latex"});
  const std::array outputs = {
      verb.get_option("--format"),
      add_repeatable(verb, "--table", options.tables,
                     fmt::format("Print just these tables: {}", fmt::join(kinds, ", ")))
          ->delimiter(',')
          ->check(CLI::IsMember(kinds))
          ->option_text("NAME"),
      verb.add_option("--export", options.folder,
                      "Also save every table as CSV, Markdown and LaTeX, and every chart as SVG")
          ->option_text("FOLDER"),
      verb.add_option("--report", options.report, "Also draw the results on a page")
          ->option_text("FILE.html"),
      verb.add_option("--answers", options.answers, "Also write each tested example's scores")
          ->option_text("FILE.csv")
          ->excludes("--paper")};
  for (auto* option : outputs) option->group("Output");
}

}  // namespace

void add_evaluate(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb("evaluate", "Measure how often recipes or a model are right",
                                          "~/Crates --features mfcc,musicnn --repeats 5 --export out");
  auto* model =
      verb.add_option("--model", options->model, "Test this model file or built-in model, not a recipe")
          ->option_text("FILE|NAME");
  auto* paper =
      verb.add_option("--paper", options->paper,
                      "Rerun a paper's own tables: surface or mfcc for audio, composer for MIDI, or all")
          ->check(CLI::IsMember({"surface", "mfcc", "composer", "all"}))
          ->option_text("NAME")
          ->excludes(model);
  for (auto* option :
       options->add_to(verb, "Recipe (lists such as --pca 3,10 are compared, with paired tests)"))
    option->excludes(model)->excludes(paper);
  add_protocol(verb, *options);
  model->excludes("--folds")->excludes("--seed");
  add_outputs(verb, *options);
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
