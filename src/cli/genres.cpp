#include <fmt/format.h>

#include <set>

#include "cli/columns.hpp"
#include "cli/verbs.hpp"
#include "earmark/text.hpp"
#include "earmark/word.hpp"

namespace earmark::cli {
namespace {

constexpr std::size_t widest_name = 40;

struct Options {
  Selection tracks;
  std::filesystem::path output, use;
  bool clear = false;
};

void print(const GenreList& rows, Console& console) {
  const auto shown = [](const std::string& name) { return shortened(printable(name), widest_name); };
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, width_of(shown(row.from)));
  console.print(fmt::format("{:>6}  {}  becomes\n", "tracks", padded("tag", width)));
  for (const auto& row : rows) {
    auto change = row.to.empty() ? "(nothing)" : shown(row.to);
    if (row.to == row.from) change.clear();
    if (!row.note.empty()) change += fmt::format("{}({})", change.empty() ? "" : "  ", row.note);
    const auto tag = change.empty() ? shown(row.from) : padded(shown(row.from), width) + "  ";
    console.print(fmt::format("{:>6}  {}{}\n", row.tracks, tag, change));
  }
}

std::size_t count_genres(const GenreList& rows) {
  std::set<std::string> genres;
  for (const auto& row : rows) {
    for (const auto& name : split(row.to, ';')) genres.insert(label_key(name));
  }
  genres.erase("");
  return genres.size();
}

void show(const Options& options, Word& word, Console& console) {
  if (!options.output.empty()) check_genre_list_file(options.output);
  const auto rows = word.genre_tags(options.tracks);
  const auto tags = std::ranges::count_if(rows, [](const GenreRow& row) { return row.tracks > 0; });
  const auto summary =
      fmt::format("{}, for {}.", counted(tags, "different tag"), counted(count_genres(rows), "genre"));
  if (!options.output.empty()) {
    console.say_kept(options.output, save_genre_list(rows, options.output));
    console.say(fmt::format("{} Edit the column \"to\" of {}, and give it to earmark genres --use.", summary,
                            options.output.native()));
  } else if (rows.empty()) {
    console.say(options.tracks.paths.empty()
                    ? "No track in the library has a genre tag. Scan your music first, or name its folder."
                    : "No track there has a genre tag.");
  } else {
    print(rows, console);
    console.say(summary + " Add -o genres.csv to edit this.");
  }
}

void run(const Options& options, Context& context) {
  auto& console = context.console;
  Word word(context.settings);
  if (options.clear) {
    word.use_list({});
    return console.say("You have no list of genres now. Your corrections stay.");
  }
  if (!options.use.empty()) {
    word.use_list(load_genre_list(options.use));
    console.say(fmt::format("You have {} now. earmark tag --clean rewrites your tags by this list.",
                            counted(word.genres().size(), "genre")));
    if (options.tracks.paths.empty() && options.output.empty()) return;
  }
  show(options, word, console);
}

}  // namespace

void add_genres(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb =
      context.add_verb("genres", "Show your genre tags, and merge them into your own list", "-o genres.csv");
  auto* paths =
      verb.add_option("PATH", options->tracks.paths, "Files and folders (default: the whole library)");
  auto* output = add_output(verb, options->output, "CSV of proposed merges");
  auto* use = verb.add_option("--use", options->use, "Make this CSV your list of genres")
                  ->option_text("FILE")
                  ->configurable(false);
  verb.add_flag("--clear", options->clear, "Go back to having no list")
      ->excludes(paths, output, use)
      ->configurable(false);
  add_excludes(verb, context.settings);
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
