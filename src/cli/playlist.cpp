#include "earmark/playlist.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "cli/config.hpp"
#include "cli/verbs.hpp"

namespace earmark::cli {
namespace {

struct Options {
  PlaylistRequest request;
  PathStyle style;
  std::filesystem::path output;
  std::filesystem::path folder;  ///< for a list of each label
  std::string duration;
  std::string extension = "m3u8";
};

std::string summary(const Playlist& playlist, const std::filesystem::path& path) {
  double seconds = 0;
  for (const auto& song : playlist.songs) seconds += song.seconds;
  return fmt::format("{}: {}, {}", path.native(), counted(playlist.songs.size(), "track"),
                     clock_time(seconds));
}

void say_what_was_left_out(const Playlists& playlists, Console& console) {
  for (const auto& failure : playlists.failures) console.report_failure(failure);
  for (const auto& note : playlists.notes) console.say(note);
}

void say_what_was_written(const std::vector<Playlist>& lists, const std::vector<WrittenPlaylist>& files,
                          Console& console) {
  std::set<std::string> said;  // a track may be in several lists
  for (std::size_t i = 0; i < lists.size(); ++i) {
    for (const auto& note : files[i].notes) {
      if (said.insert(note).second) console.say(note);
    }
    console.say_kept(files[i].path, files[i].copy);
    if (files[i].failure.empty()) {
      console.say(summary(lists[i], files[i].path));
    } else {
      console.report_failure(files[i].failure);
    }
  }
}

void write_one(Options options, Context& context) {
  auto& request = options.request;
  request.format = check_playlist_file(options.output);
  // A default waits for a list that can use it.
  const auto& verb = *context.app.get_subcommand("playlist");
  if (is_from_config(*verb.get_option("--min-score")) && !request.uses_min_score()) request.min_score.reset();
  if (is_from_config(*verb.get_option("--model")))
    std::erase_if(request.models, [&](const Model& model) { return !request.uses(model); });
  request.check_all_is_used();

  const auto made = make_playlist(request, context.settings);
  say_what_was_left_out(made, context.console);
  const auto file = write_playlist(made.lists[0], options.output, options.style);
  say_what_was_written(made.lists, {file}, context.console);
}

void write_one_for_each_label(Options options, Context& context) {
  options.request.format = playlist_format(options.extension);
  const auto made = make_playlist_for_each_label(options.request, context.settings);
  say_what_was_left_out(made, context.console);
  const auto files = write_playlists(made.lists, options.folder, options.style, options.extension);
  say_what_was_written(made.lists, files, context.console);
}

void run(Options options, Context& context) {
  if (options.folder.empty() && options.output.empty()) throw CLI::RequiredError("-o or --auto");
  options.style.base = options.request.root;
  if (!options.duration.empty()) options.request.seconds = parse_duration(options.duration);
  if (options.folder.empty()) {
    write_one(std::move(options), context);
  } else {
    write_one_for_each_label(std::move(options), context);
  }
}

void add_choices(CLI::App& verb, PlaylistRequest& request) {
  const auto* group = "Which tracks (each may be repeated)";
  const auto add = [&](const char* name, auto& values, const char* text, const char* help) {
    return add_repeatable(verb, name, values, help)->option_text(text)->group(group);
  };
  auto* like = add("--like", request.like, "FILE", "Start from this track, and go on with the nearest");
  verb.get_option("--rescan")->needs(like);  // only those tracks are listened to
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
  auto* output = add_output(verb, options->output, "playlist (.m3u8, .m3u or .xspf)")->option_text("FILE");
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

  static const std::map<std::string, PathStyle::Kind> kinds = {{"auto", PathStyle::Kind::automatic},
                                                               {"relative", PathStyle::Kind::relative},
                                                               {"absolute", PathStyle::Kind::absolute}};
  const auto set_kind = [options](const std::string& name) { options->style.kind = kinds.at(name); };
  verb.add_option_function<std::string>("--paths", set_kind,
                                        "How to name tracks (default: auto, relative unless that needs ../)")
      ->check(CLI::IsMember(kinds))
      ->option_text("auto|relative|absolute");
  verb.add_option("--root", request.root,
                  "The player's music folder: take tracks below it, and name them from it")
      ->option_text("DIR");
  verb.add_option("--extension", options->extension,
                  "For the files that --auto writes (default: m3u8; MPD's own folder needs m3u)")
      ->check(CLI::IsMember({"m3u8", "m3u", "xspf"}))
      ->needs(folder)
      ->option_text("m3u8|m3u|xspf");
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
