#include "earmark/playlist.hpp"

#include <fmt/format.h>

#include "cli/verbs.hpp"
#include "earmark/output.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options {
  PlaylistRequest request;
  PathStyle style;
  std::filesystem::path output, folder;
  std::string duration, extension = "m3u8";
};

std::string summary(const Playlist& playlist, const std::filesystem::path& path) {
  double seconds = 0;
  for (const auto& song : playlist.songs) seconds += song.seconds;
  return fmt::format("{}: {}, {}", path.native(), counted(playlist.songs.size(), "track"),
                     clock_time(seconds));
}

void run(Options options, Context& context) {
  auto& console = context.console;
  const bool one = options.folder.empty();
  if (one && options.output.empty()) throw CLI::RequiredError("-o or --auto");
  if (one) check_output(options.output, playlist_start);
  options.style.base = options.request.root;
  if (!options.duration.empty()) options.request.seconds = parse_duration(options.duration);

  const auto [lists, notes, failures] =
      (one ? make_playlist : make_playlist_for_each_label)(options.request, context.settings);
  for (const auto& failure : failures) console.report_failure(failure);
  for (const auto& note : notes) console.say(note);
  if (one) {
    write_playlist(lists[0], options.output, options.style);
    return console.say(summary(lists[0], options.output));
  }
  const auto written = write_playlists(lists, options.folder, options.style, options.extension);
  for (std::size_t i = 0; i < lists.size(); ++i) {
    const auto& [path, failure] = written[i];
    failure.empty() ? console.say(summary(lists[i], path)) : console.report_failure(failure);
  }
}

void add_choices(CLI::App& verb, PlaylistRequest& request) {
  const auto* group = "Which tracks (each may be repeated)";
  const auto add = [&](const char* name, auto& values, const char* text, const char* help) {
    return add_repeatable(verb, name, values, help)->option_text(text)->group(group);
  };
  add("--like", request.like, "FILE", "Start from this track, and go on with the nearest");
  add("--genre", request.genres, "GENRE", "Tracks of this genre; a family includes its members")
      ->delimiter(',');
  add("--mood", request.moods, "MOOD", "Tracks of this mood")->delimiter(',');
  add_models(verb, request.models)
      ->description("A model made by train, for --label and --auto")
      ->group(group);
  add("--label", request.labels, "LABEL", "Tracks with this label of that model");
  add("--not-genre", request.not_genres, "GENRE", "Leave out this genre")->delimiter(',');
  add("--not-mood", request.not_moods, "MOOD", "Leave out this mood")->delimiter(',');
  add("--not-label", request.not_labels, "LABEL", "Leave out this label");
  add("--not-artist", request.not_artists, "NAME", "Leave out this artist");
}

}  // namespace

void add_playlist(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& request = options->request;
  auto& verb = context.add_listening_verb(
      "playlist", "Write a playlist of tracks from the library, in an order that flows",
      "--genre Jazz --mood Relaxing --duration 1h -o evening.m3u8");
  auto* output = add_output(verb, options->output, "playlist")->option_text("FILE.m3u8");
  auto* folder =
      verb.add_option("--auto", options->folder, "Write one for each genre and mood into this folder")
          ->excludes(output)
          ->option_text("DIR");
  add_choices(verb, request);
  verb.add_option("--count", request.count, "At most this many tracks (default: 25, or 100 with --auto)")
      ->check(within(1, 1'000'000))
      ->option_text("N");
  verb.add_option("--duration", options->duration, "At most this long, such as 45m or 1h30m")
      ->option_text("TIME");
  verb.add_option("--min-score", request.min_score,
                  "Count a label from this probability, such as 0.4 (default: when sure)")
      ->check(within(0.0, 1.0))
      ->option_text("P");
  verb.add_option("--seed", request.seed, "Vary the choice: each number gives another list")
      ->option_text("N");

  using Kind = PathStyle::Kind;
  verb.add_option_function<std::string>(
          "--paths",
          [options](const std::string& name) {
            options->style.kind = name == "relative"   ? Kind::relative
                                  : name == "absolute" ? Kind::absolute
                                                       : Kind::automatic;
          },
          "How to name tracks (default: auto, relative unless that needs ../)")
      ->check(CLI::IsMember({"auto", "relative", "absolute"}))
      ->option_text("auto|relative|absolute");
  verb.add_option("--root", request.root,
                  "The player's music folder: take tracks below it, and name them from it")
      ->option_text("DIR");
  verb.add_option("--extension", options->extension,
                  "For the files that --auto writes (default: m3u8; MPD's own folder needs m3u)")
      ->check(CLI::IsMember({"m3u8", "m3u"}))
      ->needs(folder)
      ->option_text("m3u8|m3u");
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
