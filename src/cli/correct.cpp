#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/verbs.hpp"
#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "earmark/word.hpp"

namespace earmark::cli {
namespace {

struct Options {
  Selection tracks;
  std::vector<std::string> genres, moods, bpms, keys;
  bool clear = false;
  std::vector<std::string> only;
  bool from_tags = false;
  std::filesystem::path export_to, import_from;
};

Correction correction_in(const Options& options) {
  const auto text = [](const auto& values) { return fmt::to_string(fmt::join(values, "; ")); };
  return {.genre = text(options.genres),
          .mood = text(options.moods),
          .bpm = text(options.bpms),
          .key = text(options.keys)};
}

/// The list may call a genre by another name, and that is then the one that counts.
void say_renamings(const Options& options, Word& word, Console& console) {
  for (const auto& row : word.list()) {
    const bool is_renamed = !row.to.empty() && label_key(row.to) != label_key(row.from);
    if (is_renamed && std::ranges::count(options.genres, label_key(row.from), label_key) > 0) {
      return console.say(fmt::format("Your list calls {} {}.", row.from, row.to));
    }
  }
}

void run(const Options& options, Context& context) {
  auto& console = context.console;
  const auto report = [&](const Corrected& result) {
    for (const auto& failure : result.failures) console.report_failure(failure);
    return counted(result.tracks, "track");
  };
  const bool needs_paths = options.export_to.empty() && options.import_from.empty() && !options.from_tags;
  if (needs_paths && options.tracks.paths.empty()) throw Error("name the files or folders to correct");

  Word word(context.settings);
  if (!options.export_to.empty()) {
    const auto count = word.save(options.export_to);
    console.say(fmt::format("Saved your corrections to {} in {}.", counted(count, "track"),
                            options.export_to.native()));
  } else if (!options.import_from.empty()) {
    console.say(fmt::format("Noted your corrections to {}.", report(word.load(options.import_from))));
  } else if (options.from_tags) {
    const auto result = word.take_tags(options.tracks);
    const auto tracks = report(result);
    if (result.tracks == 0 && options.tracks.paths.empty()) {
      return console.say(
          "No track in the library has a genre tag of yours. Scan your music first, or name its folder.");
    }
    console.say(fmt::format("Took the genre tags of {}. You have {}.", tracks,
                            counted(word.genres().size(), "genre")));
  } else if (options.clear) {
    console.say(
        fmt::format("Cleared your corrections to {}.", report(word.clear(options.tracks, options.only))));
  } else {
    const auto result = word.correct(options.tracks, correction_in(options));
    const auto tracks = report(result);
    if (result.tracks == 0) return console.report_failure("No track was corrected.");
    say_renamings(options, word, console);
    console.say(
        fmt::format("Noted your correction to {}. No music file changes until earmark tag --write.", tracks));
  }
}

}  // namespace

void add_correct(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb("correct", "Say what genre, mood, tempo or key some tracks have",
                                          "~/Music/Sleep --genre Doom");
  auto* paths = verb.add_option("PATH", options->tracks.paths, "Files and folders");
  const auto add_part = [&](const std::string& name, auto& values, const std::string& text,
                            const std::string& help) {
    return add_repeatable(verb, name, values, help)->option_text(text);
  };
  const std::vector<CLI::Option*> parts = {
      add_part("--genre", options->genres, "G", "In any words; or \"not Rock\", \"not this\" or \"none\""),
      add_part("--mood", options->moods, "M", "Likewise; repeat it for several"),
      add_part("--bpm", options->bpms, "N", "The tempo; or \"not this\" or \"none\""),
      add_part("--key", options->keys, "K", "Such as F#m or 11A; or \"not this\" or \"none\"")};
  auto* album =
      verb.add_flag("--album", options->tracks.albums, "Also the other scanned tracks of their albums")
          ->needs(paths);
  auto* clear = verb.add_flag("--clear", options->clear, "Forget what you said of these tracks");
  auto* only =
      add_repeatable(verb, "--only", options->only, "Clear only these of genre, mood, bpm, key and tag")
          ->delimiter(',')
          ->option_text("PART,...")
          ->needs(clear);
  auto* from_tags = verb.add_flag("--from-tags", options->from_tags,
                                  "Take the genre tags as a start; with no PATH, those of the whole library");
  auto* export_to =
      verb.add_option("--export", options->export_to, "Save all that you have said as a CSV, or - for stdout")
          ->transform([](const std::string& name) { return name == "-" ? "/dev/stdout" : name; })
          ->option_text("FILE")
          ->excludes(paths);
  auto* import_from = verb.add_option("--import", options->import_from, "Add the corrections in a CSV")
                          ->option_text("FILE")
                          ->excludes(paths);
  // Each of these is a job of its own, and none would make sense as a default.
  auto others = parts;
  for (auto* job : {clear, from_tags, export_to, import_from}) {
    for (auto* other : others) job->excludes(other);
    others.push_back(job);
  }
  others.insert(others.end(), {album, only});
  for (auto* option : others) option->configurable(false);
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
