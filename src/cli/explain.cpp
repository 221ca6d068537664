#include "earmark/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "cli/verbs.hpp"
#include "earmark/output.hpp"
#include "earmark/report.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options {
  std::string file, like, format;
  std::vector<std::filesystem::path> models;
  std::filesystem::path report;
};

constexpr std::size_t most_rows = 6;  // of labels, for one model
constexpr float lowest_peak = 0.2f;   // of a label that gets a row

std::string verdict(const Prediction& prediction) {
  if (!prediction.familiar) return "none: this is speech, noise, or unlike the music that the model knows";
  std::string text;
  for (const auto& guess : prediction.labels) text += (text.empty() ? "" : ", ") + with_confidence(guess);
  return text.empty() ? fmt::format("unsure ({})", with_confidence(prediction.best)) : text;
}

/// A row of bars for each label that stands out somewhere, with a gap for each silence.
std::string course(const Explanation& e, std::size_t model) {
  constexpr std::string_view bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto width = std::clamp<std::size_t>(48 / e.stretches.size(), 1, 8);
  const auto& labels = e.models[model].labels();
  std::multimap<float, std::string, std::greater<>> rows;
  std::size_t columns = 0;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    std::string row;
    float sum = 0, peak = 0;
    double peak_time = 0, last_end = 0;
    columns = 0;
    for (const auto& [start, end, predictions, is_music] : e.stretches) {
      if (start > std::exchange(last_end, end)) row += ' ', ++columns;
      const float score = is_music ? predictions[model].scores[label] : 0;
      for (std::size_t i = 0; i < width; ++i, ++columns)
        row += bars[std::min(static_cast<int>(8 * score), 7)];
      if (score > peak) peak = score, peak_time = start;
      sum += score;
    }
    if (peak >= lowest_peak)
      rows.emplace(sum, fmt::format("  {:<12} {}  peak {} at {}\n", printable(labels[label]), row,
                                    percent(peak), clock_time(peak_time)));
  }
  if (rows.empty()) return {};
  std::string text;
  auto row = rows.begin();
  for (std::size_t i = 0; i < std::min(rows.size(), most_rows); ++i) text += row++->second;
  return text + fmt::format("  {:<12} 0:00{:>{}}\n", "", clock_time(e.stretches.back().end), columns - 4);
}

std::string comparison(const Explanation& e) {
  auto text = fmt::format("\nBeside the {} of {} in the library, this one is:\n",
                          counted(e.peers, "other track"), printable(e.like));
  for (const auto& trait : e.traits) {
    const auto unit = trait.unit.empty() || trait.unit == "%" ? trait.unit : " " + trait.unit;
    text += fmt::format("  {:<24}{:<20}usually {} to {}{}\n",
                        trait.difference.empty() ? "typical in " + trait.name : trait.difference,
                        fmt::format("{} {}{}", trait.name, decimal(trait.value, trait.digits), unit),
                        decimal(trait.usual[0], trait.digits), decimal(trait.usual[2], trait.digits), unit);
  }
  return text;
}

std::string in_words(const Explanation& e) {
  auto text = fmt::format("{}  ({})\n", printable(e.path), clock_time(e.seconds));
  for (std::size_t i = 0; i < e.models.size(); ++i)
    text += fmt::format("\n{}: {}\n{}", printable(e.models[i].name()), printable(verdict(e.predictions[i])),
                        course(e, i));
  return e.like.empty() ? text : text + comparison(e);
}

void run(const Options& options, Context& context) {
  if (!options.report.empty()) check_output(options.report, page_start);
  const auto explanation = explain(options.file, options.like, open_models(options.models), context.settings);
  if (!explanation.message.empty()) context.console.say(options.file + ": " + explanation.message);
  context.console.print(options.format == "json" ? to_json(explanation) + '\n' : in_words(explanation));
  if (!options.report.empty()) write_output(options.report, to_html(explanation));
}

}  // namespace

void add_explain(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb(
      "explain", "Show how genre and mood move through a track, and how it differs from a label's tracks");
  verb.add_option("FILE", options->file, "An audio file")->required()->option_text(" ");
  verb.add_option("--like", options->like,
                  "Compare with the library's tracks of this genre, mood, label or genre tag")
      ->option_text("LABEL");
  add_repeatable(verb, "--model", options->models, "Also use this model, made by train")->option_text("FILE");
  verb.add_option("--report", options->report, "Also draw it on a page")->option_text("FILE.html");
  add_format(verb, options->format, {"table", "json"});
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
