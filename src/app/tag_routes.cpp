#include <unordered_map>

#include "app/routes.hpp"
#include "earmark/plan_editing.hpp"

namespace earmark::app {
namespace {

constexpr std::size_t most_messages = 200;

/// Real paths, each with its first track.
using Files = std::unordered_map<std::string, TrackId>;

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

std::vector<Preview::Album> albums_of(const Plan& plan, const Files& files, App& app) {
  std::vector<Preview::Album> albums;
  std::unordered_map<TrackId, std::size_t> places;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const auto file = files.find(plan[i].path);
    if (!would_change(plan[i]) || file == files.end()) continue;
    const auto summary = app.index.find(file->second);
    if (!summary) continue;
    const auto [place, is_new] = places.try_emplace(summary->album, albums.size());
    if (is_new) albums.push_back({.id = summary->album});
    albums[place->second].files.push_back({.place = i, .track = file->second});
  }
  return albums;
}

void make_preview(const std::vector<TrackId>& ids, const TagOptions& options, App& app) {
  *app.preview.lock() = {};
  Files files;
  std::vector<std::filesystem::path> paths;
  for (const auto id : ids) {
    const auto summary = app.index.find(id);
    if (!summary || summary->is_midi) continue;
    if (files.emplace(summary->track.path, id).second) paths.emplace_back(summary->track.path);
  }
  const auto settings = app.tags.reporting(app.settings);
  auto plan = preview_tags(plan_tags(std::exchange(paths, {}), options, settings), {}, settings);
  std::erase_if(plan, [](const FileChange& file) { return file.fields.empty() && file.message.empty(); });
  plan.shrink_to_fit();
  auto albums = albums_of(plan, files, app);
  *app.preview.lock() = {.number = ++app.previews_made, .plan = std::move(plan), .albums = std::move(albums)};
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

Json album_json(const Preview::Album& album, const Plan& plan, App& app) {
  const auto names = app.index.album_of(album.id).value_or(AlbumSummary());
  Json files = Json::array();
  for (const auto& [place, track] : album.files) {
    Json changes = Json::array();
    for (const auto& change : plan[place].fields) {
      changes.push_back({{"field", change.field}, {"before", change.before}, {"after", change.after}});
    }
    const std::string name = plan[place].path.filename();
    files.push_back({{"file", place}, {"id", track}, {"name", name}, {"changes", std::move(changes)}});
  }
  return {{"id", album.id}, {"title", names.title}, {"artist", names.artist}, {"files", std::move(files)}};
}

Json show_preview(App& app, const Input& input) {
  const auto preview = app.preview.lock();
  Json json = {{"plan", preview->number}, {"files", std::ranges::count_if(preview->plan, would_change)},
               {"labels", Json::array()}, {"total_albums", preview->albums.size()},
               {"albums", Json::array()}, {"refused", messages_json(preview->plan)}};
  for (const auto& [label, count] : label_totals(preview->plan)) {
    json["labels"].push_back({{"field", label.field}, {"label", label.label}, {"count", count}});
  }
  for (const auto place : page_in(input, preview->albums.size())) {
    json["albums"].push_back(album_json(preview->albums[place], preview->plan, app));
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
      if (files.contains(static_cast<std::int64_t>(file.place))) continue;
      auto change = without_labels(preview.plan[file.place], labels);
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
  const auto runs = input.ids("run");
  if (runs.size() != 1) throw Error(R"("run" must be the number of a run)");
  const auto work = [&app, run = runs[0]] {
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
