#include "earmark/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "cli/columns.hpp"
#include "cli/mix_text.hpp"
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
  bool is_mix_only = false;
};

constexpr std::size_t narrowest_label = 12;
constexpr std::size_t most_rows = 6;  // of labels, for one model
constexpr int bar_count = 44;         // so that a row fits 80 columns
constexpr float lowest_peak = 0.2f;   // of a label that gets a row

/// Of a row of numbers, as a share of their size, so that a steady tempo looks steady.
constexpr double narrowest_span = 0.1;
constexpr double middle_height = 0.5625;  // half way up the fifth of the eight bars

/// A family's score is the sum of its members', here as in a scan.
float score_of(const Stretch& stretch, std::size_t model, std::span<const std::size_t> family) {
  float sum = 0;
  for (const auto member : family) sum += stretch.predictions[model].scores[member];
  return stretch.is_music ? sum : 0;
}

std::string verdict(const Prediction& prediction, const Model& model) {
  if (!prediction.familiar) return "none, as it is unlike the music that the model knows";
  return in_words(prediction, model, model.labels().size());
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

std::string row(const Model& model, const std::string& name, std::string_view bars, std::string_view note) {
  const auto width = std::max(narrowest_label, longest_label(model));
  return fmt::format("  {} {}  {}\n", padded(printable(name), width), bars, note);
}

/// A row of bars for each label that stands out somewhere.
std::string course_of_labels(const Explanation& e, std::size_t place) {
  const auto& model = e.models[place];
  std::multimap<float, std::string, std::greater<>> rows;
  for (std::size_t label = 0; label < model.labels().size(); ++label) {
    const auto family = model.family(label);
    const auto score = [&](const Stretch& stretch) { return score_of(stretch, place, family); };
    const auto& peak = *std::ranges::max_element(e.stretches, {}, score);
    if (score(peak) < lowest_peak) continue;
    float sum = 0;
    for (const auto& stretch : e.stretches) sum += score(stretch);
    const auto note = fmt::format("peak {} at {}", percent(score(peak)), clock_time(peak.start));
    rows.emplace(sum, row(model, model.labels()[label], bars(e.stretches, score), note));
  }
  while (rows.size() > most_rows) rows.erase(std::prev(rows.end()));
  return joined(rows, "", [](const auto& entry) { return entry.second; });
}

/// One row of bars, from the least value to the most.
std::string course_of_number(const Explanation& e, std::size_t place) {
  std::vector<Prediction> known;
  for (const auto& stretch : e.stretches) {
    if (stretch.predictions[place].number) known.push_back(stretch.predictions[place]);
  }
  if (known.empty()) return {};
  const auto range = std::ranges::minmax(known, {}, &Prediction::number);
  const double least = range.min.number.value();
  const double most = range.max.number.value();
  const double middle = std::midpoint(least, most);
  const double span = std::max(most - least, narrowest_span * std::abs(middle));
  const auto height = [&](const Stretch& stretch) {
    const auto& number = stretch.predictions[place].number;
    return number && span > 0 ? middle_height + (*number - middle) / span : 0;
  };
  const auto& model = e.models[place];
  const auto bare = [&](double number) { return in_words({.number = number, .sure = true}, model); };
  const auto note = fmt::format("{} to {}", bare(least), bare(most));
  return row(model, "", bars(e.stretches, height), note);
}

std::string course(const Explanation& e, std::size_t place) {
  const auto& model = e.models[place];
  const auto rows = model.gives_number() ? course_of_number(e, place) : course_of_labels(e, place);
  if (rows.empty()) return {};
  const auto axis = fmt::format("0:00{:>{}}", clock_time(e.stretches.back().end), bar_count - 4);
  return rows + row(model, "", axis, "each part alone");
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

std::string text_of(const Explanation& e) {
  auto text = fmt::format("{}  ({})\n", printable(e.path), clock_time(e.seconds));
  for (std::size_t i = 0; i < e.models.size(); ++i) {
    const auto& model = e.models[i];
    text += fmt::format("\n{}, as a whole: {}\n{}", printable(model.name()),
                        printable(verdict(e.predictions[i], model)), course(e, i));
  }
  if (!e.traits.empty()) text += comparison(e);
  return text + mix_text(e);
}

void run(const Options& options, Context& context) {
  if (!options.report.empty()) check_output(options.report, page_format);
  const auto explanation = explain(options.file, options.like, options.models, context.settings,
                                   options.is_mix_only ? Scope::mix : Scope::all);
  if (!explanation.message.empty()) context.console.say(options.file + ": " + explanation.message);
  context.console.print(options.format == "json" ? to_json(explanation) + '\n' : text_of(explanation));
  if (!options.report.empty()) context.console.save(options.report, to_html(explanation, options.report));
}

}  // namespace

void add_explain(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb(
      "explain", "Check one track's mix, and follow the answers through it", "song.flac --like Jazz");
  verb.add_option("FILE", options->file, "An audio file")->required();
  verb.add_option("--like", options->like,
                  "Compare with a file, a folder, or the library's tracks of a genre, mood, label or tag")
      ->option_text("REFERENCE");
  verb.add_flag("--mix", options->is_mix_only, "Only the mix, which is quicker");
  add_models(verb, options->models);
  verb.add_option("--report", options->report, "Also draw it on a page")->option_text("FILE.html");
  add_format(verb, options->format, {"table", "json"});
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
