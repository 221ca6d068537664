#include "earmark/playlist.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "cli/config.hpp"
#include "cli/set.hpp"
#include "cli/verbs.hpp"
#include "os/files.hpp"

namespace earmark::cli {
namespace {

struct Options {
  PlaylistRequest request;
  PathStyle style;
  std::filesystem::path output;
  std::filesystem::path folder;  ///< for a list of each label
  std::string duration;
  std::vector<std::string> maps;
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

/// It goes with the messages if the playlist itself is printed.
void show_set(const Playlist& set, bool as_message, Console& console) {
  for (const auto& line : set_lines(set)) {
    if (as_message) {
      console.say(line);
    } else {
      console.print(line + '\n');
    }
  }
  if (const auto steps = set_summary(set); !steps.empty()) console.say(steps);
}

/// A set is printed, and so need not be saved.
bool is_set(const PlaylistRequest& request) { return request.is_for_dj() || request.has_crate(); }

void write_one(Options options, Context& context) {
  auto& request = options.request;
  request.format = options.output.empty() ? PlaylistFormat::xspf : check_playlist_file(options.output);
  check_path_style(options.style, request.format);
  // A default waits for a list that can use it.
  const auto& verb = *context.app.get_subcommand("playlist");
  if (is_from_config(*verb.get_option("--min-score")) && !request.uses_min_score()) request.min_score.reset();
  if (is_from_config(*verb.get_option("--model")))
    std::erase_if(request.models, [&](const Model& model) { return !request.uses(model); });
  request.check_all_is_used();

  const auto made = make_playlist(request, context.settings);
  say_what_was_left_out(made, context.console);
  if (is_set(request) || request.format == PlaylistFormat::rekordbox) {
    show_set(made.lists[0], !options.output.empty() && is_stream(options.output), context.console);
  }
  if (options.output.empty()) return;
  const auto file = write_playlist(made.lists[0], options.output, options.style);
  say_what_was_written(made.lists, {file}, context.console);
}

void write_one_for_each_label(Options options, Context& context) {
  options.request.format = playlist_format(options.extension);
  check_path_style(options.style, options.request.format);
  const auto made = make_playlist_for_each_label(options.request, context.settings);
  say_what_was_left_out(made, context.console);
  const auto files = write_playlists(made.lists, options.folder, options.style, options.extension);
  say_what_was_written(made.lists, files, context.console);
}

void run(Options options, Context& context) {
  const auto& request = options.request;
  if (options.folder.empty() && options.output.empty() && !is_set(request))
    throw CLI::RequiredError("-o or --auto");
  const auto& verb = *context.app.get_subcommand("playlist");
  const bool listens = !request.like.empty() || !request.from.empty();
  if (context.settings.rescan && !listens && !is_from_config(*verb.get_option("--rescan"))) {
    throw CLI::RequiresError("--rescan", "--like or --from");
  }
  const bool is_relative = options.style.kind == PathStyle::Kind::relative;
  if (is_relative && is_from_config(*verb.get_option("--map-path"))) options.maps.clear();
  for (const auto& text : options.maps) options.style.maps.push_back(parse_path_map(text));
  options.request.maps = options.style.maps;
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
  add("--like", request.like, "FILE", "Start from this track, and go on with the nearest");
  add("--genre", request.genres, "GENRE", "Tracks of this genre; a family includes its members")
      ->delimiter(',');
  add("--mood", request.moods, "MOOD", "Tracks of this mood")->delimiter(',');
  add("--style", request.styles, "STYLE", "Tracks of this style, such as House")->delimiter(',');
  add("--key", request.keys, "KEY", "Tracks in this key, such as Am, 8A or 1m")->delimiter(',');
  add_models(verb, request.models)
      ->description("A model made by train, for --label and --auto")
      ->group(group);
  add("--label", request.labels, "LABEL", "Tracks with this label of that model");
  add("--not-genre", request.not_genres, "GENRE", "Leave out this genre")->delimiter(',');
  add("--not-mood", request.not_moods, "MOOD", "Leave out this mood")->delimiter(',');
  add("--not-label", request.not_labels, "LABEL", "Leave out this label");
  add("--not-artist", request.not_artists, "NAME", "Leave out this artist");
}

void add_set_options(CLI::App& verb, PlaylistRequest& request) {
  const auto* group = "Sets for a DJ (printed, and saved too with -o)";
  const auto add = [&](const char* name, auto& value, auto parse, const char* text, const char* help) {
    const auto set = [&value, parse](const std::string& given) { value = parse(given); };
    return verb.add_option_function<std::string>(name, set, help)->option_text(text)->group(group);
  };
  add("--bpm", request.bpm, parse_bpm_range, "A-B", "Tracks of this tempo, such as 120-130");
  add("--energy", request.energy, parse_energy_range, "A-B",
      "Tracks of this energy from 0 to 1, such as 0.6-0.9");
  verb.add_flag("--mix", request.mix,
                "Choose and order tracks so that each mixes into the next, in tempo and key")
      ->group(group);
  add("--arc", request.arc, parse_arc, "rise|peak|fall", "Shape the energy along the set")
      ->check(CLI::IsMember({"rise", "peak", "fall"}));
  verb.add_option("--from", request.from, "Order this M3U playlist or folder, in place of the library")
      ->excludes("--auto")
      ->option_text("PATH")
      ->group(group);
}

}  // namespace

void add_playlist(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& request = options->request;
  auto& verb = context.add_listening_verb(
      "playlist", "Write a playlist of tracks from the library, in an order that flows",
      "--genre Jazz --mood Relaxing --duration 1h -o evening.m3u8");
  auto* output = add_output(verb, options->output, "playlist (.m3u8, .m3u, .xspf, or .xml for Rekordbox)")
                     ->option_text("FILE");
  auto* folder =
      verb.add_option("--auto", options->folder, "Write one for each genre and mood into this folder")
          ->excludes(output)
          ->option_text("DIR");
  add_choices(verb, request);
  add_set_options(verb, request);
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
  add_repeatable(verb, "--map-path", options->maps,
                 "Write paths for a machine that has the folder FROM at TO")
      ->option_text("FROM=TO");
  verb.add_option("--extension", options->extension,
                  "For the files that --auto writes (default: m3u8; MPD's own folder needs m3u)")
      ->check(CLI::IsMember({"m3u8", "m3u", "xspf", "xml"}))
      ->needs(folder)
      ->option_text("m3u8|m3u|xspf|xml");
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
