#include "earmark/similar.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/listing.hpp"
#include "cli/rows.hpp"
#include "cli/verbs.hpp"
#include "earmark/text.hpp"
#include "earmark/word.hpp"

namespace earmark::cli {
namespace {

constexpr int most_neighbours = 1'000'000;

struct Options {
  std::vector<std::string> files;
  std::size_t count = 10;
  std::vector<Model> models;
  std::string format;
};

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

/// MIDI files are shown with their composer, and audio with its genre.
std::string table_of(const Similar& found) {
  using enum Listing::Align;
  constexpr int digits = 3;
  const auto composer = std::ranges::find(found.models, "composer", &Model::name);
  const bool is_midi = composer != found.models.end();
  Listing table(
      {{"distance", right}, {is_midi ? "composer" : "genre", left}, {"length", right}, {"path", left}});
  for (const auto& neighbour : found.neighbours) {
    const auto& track = neighbour.song;
    const auto answer = is_midi ? composer_of(track, *composer) : genre_in_words(track);
    table.add({decimal(neighbour.distance, digits), answer, clock_time(track.seconds), shown_name(track)});
  }
  return table.text();
}

void print_csv(const Similar& found, Console& console) {
  constexpr int digits = 5;
  const CsvRows csv({"path", "distance", "like", "artist", "title", "seconds"}, found.models,
                    {"music", "track", "start"}, CsvRows::Confidences::without);
  console.print(csv.header());
  for (const auto& neighbour : found.neighbours) {
    console.print(csv.row(neighbour.song,
                          {{"distance", decimal(neighbour.distance, digits)}, {"like", neighbour.like}}));
  }
}

void run(const Options& options, Context& context) {
  auto& console = context.console;
  const auto found = similar(options.files, options.count, context.settings, options.models);
  for (const auto& failure : found.failures) console.report_failure(failure);
  if (options.format == "jsonl") {
    for (const auto& neighbour : found.neighbours) console.print(to_json(neighbour, found.models) + '\n');
  } else if (options.format == "csv") {
    print_csv(found, console);
  } else if (!found.neighbours.empty()) {
    console.print(table_of(found));
  }
  if (found.neighbours.empty()) {
    console.say(
        "The library has no other tracks whose files are there. Scan your music, or plug its drive in.");
  }
}

}  // namespace

void add_similar(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb(
      "similar", "List the tracks in the library that sound most like some files", "song.flac --count 5");
  verb.add_option("FILE", options->files, "Audio files or MIDI files, in the library or not")->required();
  verb.add_option("--count", options->count, "How many to list (default: 10)")
      ->check(within(1, most_neighbours))
      ->option_text("N");
  add_models(verb, options->models);
  add_format(verb, options->format, {"table", "csv", "jsonl"});
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
