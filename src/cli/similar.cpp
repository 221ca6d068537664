#include "earmark/similar.hpp"

#include <fmt/format.h>

#include "cli/rows.hpp"
#include "cli/verbs.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options {
  std::vector<std::string> files;
  std::size_t count = 10;
  std::vector<Model> models;
  std::string format;
};

std::string table_row(std::string_view distance, std::string_view genre, std::string_view length,
                      std::string_view path) {
  return fmt::format("{:>8}  {:<10}  {:>7}  {}\n", distance, genre, length, printable(path));
}

std::string genre_of(const Track& track) {
  if (!track.music) return "not music";
  const auto* genre = track.predictions.find("genre");
  return genre == nullptr || genre->labels.empty() ? "unsure" : genre->labels[0].label;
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
  if (options.format == "table") console.print(table_row("distance", "genre", "length", "path"));
  for (const auto& neighbour : found.neighbours) {
    const auto& track = neighbour.song;
    if (options.format == "jsonl") {
      console.print(to_json(neighbour, found.models) + '\n');
    } else if (options.format == "csv") {
      console.print(csv.row(track, {{"distance", decimal(neighbour.distance, 5)}, {"like", neighbour.like}}));
    } else {
      console.print(table_row(decimal(neighbour.distance, 3), genre_of(track), clock_time(track.seconds),
                              name_of(track)));
    }
  }
}

}  // namespace

void add_similar(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb(
      "similar", "List the tracks in the library that sound most like some files", "song.flac --count 5");
  verb.add_option("FILE", options->files, "Audio files, in the library or not")->required();
  verb.add_option("--count", options->count, "How many to list (default: 10)")
      ->check(within(1, 1'000'000))
      ->option_text("N");
  add_models(verb, options->models);
  add_format(verb, options->format, {"table", "csv", "jsonl"});
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
