#include "earmark/similar.hpp"

#include <fmt/format.h>

#include "cli/verbs.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options {
  std::vector<std::string> files;
  std::size_t count = 10;
  std::string format;
};

std::string table_row(std::string_view distance, std::string_view genre, std::string_view length,
                      std::string_view path) {
  return fmt::format("{:>8}  {:<10}  {:>7}  {}\n", distance, genre, length, printable(path));
}

void run(const Options& options, Context& context) {
  auto& console = context.console;
  const auto found = similar(options.files, options.count, context.settings);
  for (const auto& failure : found.failures) console.report_failure(failure);
  if (options.format == "csv") console.print("path,distance,like,artist,title,seconds,genre,mood\n");
  if (found.neighbours.empty())
    return console.say("The library has no other tracks; run earmark scan on your music first.");
  if (options.format == "table") console.print(table_row("distance", "genre", "length", "path"));
  for (const auto& neighbour : found.neighbours) {
    const auto& [song, distance, like, predictions] = neighbour;
    const auto genre = sure_labels(predictions[0]);
    if (options.format == "jsonl") {
      console.print(to_json(neighbour, found.models) + '\n');
    } else if (options.format == "csv") {
      console.print(csv_row(std::array{song.path, decimal(distance, 5), like, song.artist, song.title,
                                       decimal(song.seconds, 2), genre, sure_labels(predictions[1])}));
    } else {
      console.print(table_row(decimal(distance, 3), genre.empty() ? "unsure" : genre,
                              clock_time(song.seconds), song.path));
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
  add_format(verb, options->format, {"table", "csv", "jsonl"});
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
