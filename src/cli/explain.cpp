#include "earmark/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/verbs.hpp"
#include "earmark/output.hpp"
#include "earmark/report.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options {
  std::string file, like, format;
  std::vector<Model> models;
  std::filesystem::path report;
};

constexpr std::size_t most_rows = 6;  // of labels, for one model
constexpr int bar_count = 44;         // so that a row fits 80 columns
constexpr float lowest_peak = 0.2f;   // of a label that gets a row

std::string verdict(const Prediction& prediction) {
  if (!prediction.familiar) return "none: this is speech, noise, or unlike the music that the model knows";
  return prediction.labels.empty() ? unsure(prediction) : joined(prediction.labels, ", ", with_confidence);
}

/// Each bar is the highest score in its share of the track. Silence is a gap.
std::string bars(const std::vector<Stretch>& stretches, const auto& score_of) {
  constexpr std::string_view shapes[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const double step = stretches.back().end / bar_count;
  std::string row;
  for (int i = 0; i < bar_count; ++i) {
    int height = 0;
    for (const auto& stretch : stretches) {
      if (stretch.start < (i + 1) * step && stretch.end > i * step)
        height = std::max(height, 1 + static_cast<int>(8 * score_of(stretch)));
    }
    row += shapes[std::min(height, 8)];
  }
  return row;
}

/// A row of bars for each label that stands out somewhere.
std::string course(const Explanation& e, std::size_t model) {
  const auto& labels = e.models[model].labels();
  const auto width = std::max<std::size_t>(12, longest_label(e.models[model]));
  std::multimap<float, std::string, std::greater<>> rows;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    const auto score_of = [&](const Stretch& s) {
      return s.is_music ? s.predictions[model].scores[label] : 0;
    };
    const auto& peak = *std::ranges::max_element(e.stretches, {}, score_of);
    if (score_of(peak) < lowest_peak) continue;
    float sum = 0;
    for (const auto& stretch : e.stretches) sum += score_of(stretch);
    rows.emplace(sum,
                 fmt::format("  {:<{}} {}  peak {} at {}\n", printable(labels[label]), width,
                             bars(e.stretches, score_of), percent(score_of(peak)), clock_time(peak.start)));
  }
  if (rows.empty()) return {};
  while (rows.size() > most_rows) rows.erase(std::prev(rows.end()));
  return joined(rows, "", [](const auto& row) { return row.second; }) +
         fmt::format("  {:<{}} 0:00{:>{}}\n", "", width, clock_time(e.stretches.back().end), bar_count - 4);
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
  if (!options.report.empty()) check_output(options.report, page_format);
  const auto explanation = explain(options.file, options.like, options.models, context.settings);
  if (!explanation.message.empty()) context.console.say(options.file + ": " + explanation.message);
  context.console.print(options.format == "json" ? to_json(explanation) + '\n' : in_words(explanation));
  if (!options.report.empty()) context.console.save(options.report, to_html(explanation, options.report));
}

}  // namespace

void add_explain(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb("explain", "Show how genre and mood move through one track",
                                          "song.flac --like Jazz");
  verb.add_option("FILE", options->file, "An audio file")->required();
  verb.add_option("--like", options->like,
                  "Compare with the library's tracks of this genre, mood, label or genre tag")
      ->option_text("LABEL");
  add_models(verb, options->models);
  verb.add_option("--report", options->report, "Also draw it on a page")->option_text("FILE.html");
  add_format(verb, options->format, {"table", "json"});
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
