#include "earmark/similar.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/columns.hpp"
#include "cli/rows.hpp"
#include "cli/verbs.hpp"
#include "earmark/text.hpp"
#include "earmark/word.hpp"

namespace earmark::cli {
namespace {

constexpr std::size_t genre_width = 10;
constexpr std::size_t composer_width = 25;

struct Options {
  std::vector<std::string> files;
  std::size_t count = 10;
  std::vector<Model> models;
  std::string format;
};

std::string table_row(std::string_view distance, std::string_view answer, std::string_view length,
                      std::string_view path, std::size_t answer_width) {
  return fmt::format("{:>8}  {}  {:>7}  {}\n", distance, padded(printable(answer), answer_width), length,
                     printable(path));
}

std::string genre_in_words(const Track& track) {
  if (!track.music) return "not music";
  const auto* genre = genre_of(track);
  if (genre != nullptr && !genre->labels.empty()) return genre->labels[0].label;
  return genre != nullptr && genre->said ? "none" : "unsure";
}

std::string composer_of(const Track& track, const Model& model) {
  const auto* composer = track.predictions.find(model.name());
  return composer == nullptr ? "" : in_words(*composer, model, 1);
}

void run(const Options& options, Context& context) {
  auto& console = context.console;
  const auto found = similar(options.files, options.count, context.settings, options.models);
  for (const auto& failure : found.failures) console.report_failure(failure);
  const CsvRows csv({"path", "distance", "like", "artist", "title", "seconds"}, found.models,
                    {"music", "track", "start"}, CsvRows::Confidences::without);
  if (options.format == "csv") console.print(csv.header());
  if (found.neighbours.empty()) {
    return console.say("The library has no other tracks; run earmark scan on your music first.");
  }
  const auto composer = std::ranges::find(found.models, "composer", &Model::name);
  const bool by_composer = composer != found.models.end();
  const auto width = by_composer ? composer_width : genre_width;
  if (options.format == "table")
    console.print(table_row("distance", by_composer ? "composer" : "genre", "length", "path", width));
  for (const auto& neighbour : found.neighbours) {
    const auto& track = neighbour.song;
    if (options.format == "jsonl") {
      console.print(to_json(neighbour, found.models) + '\n');
    } else if (options.format == "csv") {
      console.print(csv.row(track, {{"distance", decimal(neighbour.distance, 5)}, {"like", neighbour.like}}));
    } else {
      const auto answer = by_composer ? composer_of(track, *composer) : genre_in_words(track);
      console.print(table_row(decimal(neighbour.distance, 3), answer, clock_time(track.seconds),
                              name_of(track), width));
    }
  }
}

}  // namespace

void add_similar(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb(
      "similar", "List the tracks in the library that sound most like some files", "song.flac --count 5");
  verb.add_option("FILE", options->files, "Audio files or MIDI files, in the library or not")->required();
  verb.add_option("--count", options->count, "How many to list (default: 10)")
      ->check(within(1, 1'000'000))
      ->option_text("N");
  add_models(verb, options->models);
  add_format(verb, options->format, {"table", "csv", "jsonl"});
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
