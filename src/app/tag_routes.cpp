#include "app/routes.hpp"
#include "os/serving.hpp"

namespace earmark::app {
namespace {

constexpr std::size_t most_messages = 200;
constexpr std::size_t part_size = 10'000;  // files that are planned at once, which bounds the memory

/// A file to plan for, with its first track.
struct Wanted {
  TrackId album = 0;
  TrackId track = 0;
};

/// By their real paths.
using Files = std::map<std::string, Wanted>;

[[noreturn]] void refuse_as_busy() { throw Refusal(status::conflict, "another job is still at the tags"); }

TagMode mode_in(const Input& input) {
  const auto mode = input.text("mode");
  if (mode == "append") return TagMode::append;
  if (mode == "replace") return TagMode::replace;
  if (!mode.empty() && mode != "fill") throw Error(R"("mode" must be fill, append or replace)");
  return TagMode::fill;
}

TagOptions options_in(const Input& input, App& app) {
  TagOptions options{.mode = mode_in(input), .by_album = input.flag("by_album"), .models = app.models};
  options.also = input.texts("also");
  if (input.has("key_style")) options.key_style = parse_key_style(input.text("key_style"));
  options.clean = input.flag("clean");
  options.refresh = input.flag("refresh");
  if (const auto score = input.number("min_score")) options.min_score = static_cast<float>(*score);
  return options;
}

void add_part(Preview& preview, const Files& files, const TagOptions& options, const Settings& settings) {
  std::vector<std::filesystem::path> paths;
  for (const auto& file : files) paths.emplace_back(file.first);
  auto plan = preview_tags(plan_tags(paths, options, settings), {}, settings);
  for (const auto& [label, count] : label_totals(plan)) preview.totals[label] += count;

  std::map<TrackId, std::size_t> places;  // of the albums
  for (auto& change : plan) {
    if (!change.message.empty() && preview.refused.size() < most_messages) preview.refused.push_back(change);
    if (!would_change(change) || !files.contains(change.path)) continue;  // or it has just moved
    std::string path = std::exchange(change.path, {});
    const auto& [album, track] = files.at(path);
    const auto [place, is_new] = places.try_emplace(album, preview.albums.size());
    if (is_new) preview.albums.push_back({.id = album});
    preview.albums[place->second].files.push_back(
        {.number = preview.files++, .track = track, .path = std::move(path), .change = std::move(change)});
  }
}

void make_preview(const std::vector<TrackId>& ids, const TagOptions& options, App& app) {
  *app.preview.lock() = {};
  const std::set<TrackId> selected(ids.begin(), ids.end());
  std::vector<TrackId> albums;
  std::map<TrackId, std::vector<TrackId>> tracks;  // by album
  for (const auto id : app.index.tracks({})) {
    const auto summary = selected.contains(id) ? app.index.find(id) : std::nullopt;
    if (!summary || summary->is_midi) continue;
    if (!tracks.contains(summary->album)) albums.push_back(summary->album);
    tracks[summary->album].push_back(id);
  }

  // The steps of one part mean little among several, so then only the parts are counted.
  Preview preview;
  std::size_t done = 0;
  auto settings = app.tags.reporting(app.settings);
  if (ids.size() > part_size) {
    settings.progress = [&done, &ids, show = settings.progress](const Progress&) {
      show({.task = "Reading tags", .done = done, .total = ids.size()});
    };
  }
  Files files;
  for (const auto album : albums) {
    for (const auto id : tracks[album]) {
      const auto summary = app.index.find(id);
      if (summary) files.emplace(summary->track.path, Wanted{.album = album, .track = id});
    }
    if (files.size() < part_size && album != albums.back()) continue;
    add_part(preview, files, options, settings);
    done += std::exchange(files, {}).size();
    os::release_freed_memory();
  }
  preview.number = ++app.previews_made;
  *app.preview.lock() = std::move(preview);
}

Json start_preview(App& app, const Input& input) {
  auto ids = has_selection(input) ? selection_in(input, app) : app.index.tracks({});
  auto work = [&app, ids = std::move(ids), options = options_in(input, app)] {
    make_preview(ids, options, app);
  };
  if (!app.tags.start("Preparing", std::move(work))) refuse_as_busy();
  return Json::object();
}

Json messages_json(const Plan& plan) {
  Json list = Json::array();
  for (const auto& file : plan) {
    if (file.message.empty() || list.size() == most_messages) continue;
    list.push_back({{"name", file.path.native()}, {"message", file.message}});
  }
  return list;
}

Json album_json(const Preview::Album& album, App& app) {
  const auto names = app.index.album_of(album.id).value_or(AlbumSummary());
  Json files = Json::array();
  for (const auto& file : album.files) {
    Json changes = Json::array();
    for (const auto& change : file.change.fields) {
      changes.push_back({{"field", change.field}, {"before", change.before}, {"after", change.after}});
    }
    const std::string name = std::filesystem::path(file.path).filename();
    files.push_back(
        {{"file", file.number}, {"id", file.track}, {"name", name}, {"changes", std::move(changes)}});
  }
  return {{"id", album.id}, {"title", names.title}, {"artist", names.artist}, {"files", std::move(files)}};
}

Json show_preview(App& app, const Input& input) {
  const auto preview = app.preview.lock();
  Json json = {{"plan", preview->number}, {"files", preview->files},
               {"labels", Json::array()}, {"total_albums", preview->albums.size()},
               {"albums", Json::array()}, {"refused", messages_json(preview->refused)}};
  for (const auto& [label, count] : preview->totals) {
    json["labels"].push_back({{"field", label.field}, {"label", label.label}, {"count", count}});
  }
  for (const auto place : page_in(input, preview->albums.size())) {
    json["albums"].push_back(album_json(preview->albums[place], app));
  }
  return json;
}

/// Gives each change of the preview that the input does not leave out.
void for_each_kept(const Preview& preview, const Input& input, const std::function<void(FileChange)>& take) {
  if (preview.number == 0 || input.ids("plan") != std::vector{preview.number}) {
    throw Refusal(status::conflict, "that preview is out of date; make a new one");
  }
  const auto without = input.object("without");
  std::set<FieldLabel> labels;
  for (const auto& one : without.objects("labels")) {
    labels.insert({.field = one.text("field"), .label = one.text("label")});
  }
  const auto set_of = [](const std::vector<std::int64_t>& ids) { return std::set(ids.begin(), ids.end()); };
  const auto albums = set_of(without.ids("albums"));
  const auto files = set_of(without.ids("files"));
  for (const auto& album : preview.albums) {
    if (albums.contains(album.id)) continue;
    for (const auto& file : album.files) {
      if (files.contains(file.number)) continue;
      auto change = without_labels(file.change, labels);
      change.path = file.path;
      if (would_change(change)) take(std::move(change));
    }
  }
}

Json count(App& app, const Input& input) {
  std::size_t files = 0;
  for_each_kept(*app.preview.lock(), input, [&](const FileChange&) { ++files; });
  return {{"files", files}};
}

void note_outcome(std::string kind, TagResult result, App& app) {
  const auto has_changed = [](const FileChange& file) { return !file.fields.empty() && !file.failed; };
  const auto changed = static_cast<std::size_t>(std::ranges::count_if(result.files, has_changed));
  std::erase_if(result.files, [](const FileChange& file) { return file.message.empty(); });
  result.files.shrink_to_fit();
  *app.outcome.lock() = Outcome{
      .kind = std::move(kind), .run = result.run, .files = changed, .failures = std::move(result.files)};
  app.index.update();
}

Json write(App& app, const Input& input) {
  const auto preview = app.preview.lock();
  const auto plan = std::make_shared<Plan>();
  for_each_kept(*preview, input, [&](FileChange change) { plan->push_back(std::move(change)); });
  const auto work = [&app, plan] {
    app.outcome.lock()->reset();
    note_outcome("write", write_tags(std::move(*plan), {}, app.tags.reporting(app.settings)), app);
  };
  if (!app.tags.start("Writing tags", work)) refuse_as_busy();
  *preview = {};
  return Json::object();
}

Json undo(App& app, const Input& input) {
  const auto work = [&app, run = id_in(input, "run")] {
    *app.preview.lock() = {};
    app.outcome.lock()->reset();
    note_outcome("undo", undo_tags(run, {}, app.tags.reporting(app.settings)), app);
  };
  if (!app.tags.start("Undoing", work)) refuse_as_busy();
  return Json::object();
}

Json runs(App& app, const Input&) {
  auto all = tag_runs(app.settings);
  std::ranges::reverse(all);
  Json json = {{"runs", Json::array()}, {"last", nullptr}};
  for (const auto& run : all) {
    json["runs"].push_back({{"number", run.number},
                            {"started", run.started},
                            {"folder", run.folder.native()},
                            {"files", run.files},
                            {"restored", run.restored},
                            {"undone", run.undone}});
  }
  if (const auto last = *app.outcome.lock()) {
    json["last"] = {{"kind", last->kind},
                    {"run", last->run},
                    {"files", last->files},
                    {"failures", messages_json(last->failures)}};
  }
  return json;
}

}  // namespace

std::vector<Route> tag_routes() {
  using enum Route::Method;
  return {{post, "tags/preview", start_preview},
          {get, "tags/preview", show_preview},
          {post, "tags/count", count},
          {post, "tags/write", write},
          {get, "tags/runs", runs},
          {post, "tags/undo", undo}};
}

}  // namespace earmark::app
