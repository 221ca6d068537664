#include "earmark/features.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "cli/recipe.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options {
  std::filesystem::path source;
  ExampleOptions examples{.group = "none", .need_labels = false};
  std::string features, format;
};

std::string label_of(const Example& example) { return fmt::format("{}", fmt::join(example.labels, "; ")); }

/// With commas. This is most of an export's time, and a compiled format is quicker than fmt::join.
std::string numbers(std::span<const float> row) {
  fmt::memory_buffer text;
  for (const float value : row) fmt::format_to(fmt::appender(text), FMT_COMPILE("{},"), value);
  return {text.data(), text.size() - 1};
}

std::string arff_string(std::string_view text) {
  std::string quoted = "'";
  for (const char c : printable(text)) quoted.append(c == '\'' || c == '\\' ? "\\" : "") += c;
  return quoted + '\'';
}

/// The label is last, where Weka looks for the class. The path is in a comment, as most of its learners
/// refuse strings.
std::string arff_header(const std::string& set, const std::vector<std::string>& names,
                        const std::set<std::string>& labels) {
  auto header = fmt::format("@relation {}\n\n", arff_string(set));
  for (const auto& name : names) header += fmt::format("@attribute {} numeric\n", arff_string(name));
  return header + fmt::format("@attribute label {{{}}}\n\n@data\n", fmt::join(labels, ","));
}

/// Readers refuse a nominal attribute with no values, so examples without labels get one that no row has.
std::set<std::string> arff_labels(const Examples& examples) {
  std::set<std::string> labels;
  for (const auto& example : examples.items) {
    if (!example.labels.empty()) labels.insert(arff_string(label_of(example)));
  }
  if (labels.empty()) labels.insert(arff_string("none"));
  return labels;
}

std::string arff_line(const Example& example, const FileFeatures& file, std::span<const float> row,
                      std::size_t width) {
  const auto label = example.labels.empty() ? "?" : arff_string(label_of(example));
  if (file.columns.empty()) return fmt::format("{},{}\n", numbers(row), label);
  std::string line = "{";
  for (std::size_t i = 0; i < row.size(); ++i) line += fmt::format("{} {},", file.columns[i], row[i]);
  return line + fmt::format("{} {}}}\n", width, label);
}

std::string csv_line(const Example& example, const FileFeatures& file, std::span<const float> row,
                     std::size_t width) {
  auto line = csv_row(std::array{example.path, label_of(example)});
  line.back() = ',';
  if (file.columns.empty()) return line + fmt::format("{}\n", numbers(row));
  for (std::size_t column = 0, i = 0; column < width; ++column) {
    line += i < row.size() && file.columns[i] == column ? fmt::format("{},", row[i++]) : "0,";
  }
  line.back() = '\n';
  return line;
}

void run(Options options, Context& context) {
  auto& console = context.console;
  const auto examples = read_examples(options.source, options.examples, context.settings);
  for (const auto& note : examples.notes) console.say(note);
  std::vector<std::string> paths;
  for (const auto& example : examples.items) paths.push_back(example.path);
  if (options.features.empty()) options.features = default_features(paths);
  check_settings(options.features, context.settings);

  auto names = feature_names(options.features);
  const auto width = names.size();
  const bool arff = options.format == "arff";
  if (!arff) names.insert(names.begin(), {"path", "label"});
  console.print(arff ? arff_header(options.features, names, arff_labels(examples)) : csv_row(names));
  extract_features(paths, options.features, context.settings, [&](const FileFeatures& file) {
    const Example example{.path = file.name, .labels = examples.items[file.index].labels};
    if (file.status == Status::error) return console.report_failure(example.path + ": " + file.message);
    if (file.status != Status::ok)
      return console.say(fmt::format("{}: left out as {}", example.path, name_of(file.status)));
    if (arff) console.print("% " + printable(example.path) + '\n');
    const auto step = file.columns.empty() ? width : file.values.size();
    for (auto rest = file.values; !rest.empty(); rest = rest.subspan(step)) {
      console.print((arff ? arff_line : csv_line)(example, file, rest.first(step), width));
    }
  });
}

}  // namespace

void add_features(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb("features", "Print the features of examples, for other programs",
                                          "~/Crates --features mfcc --format arff > crates.arff");
  add_examples(verb, options->source, options->examples);
  verb.add_option("--features", options->features, feature_help)->option_text("NAME");
  add_format(verb, options->format, {"csv", "arff"});
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
