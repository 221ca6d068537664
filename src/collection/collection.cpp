#include "collection/collection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <unordered_map>

#include "base/parallel.hpp"
#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "features/musicnn.hpp"
#include "library/analyse.hpp"
#include "model/definition.hpp"

namespace earmark {

std::string display_name(const Song& song) {
  const auto title =
      trimmed(song.title).empty() ? std::filesystem::path(song.path).stem().native() : song.title;
  return trimmed(song.artist).empty() ? title : song.artist + " - " + title;
}

namespace collection {
namespace {

using library::Library;

constexpr std::size_t part_size = 240, batch_size = 16 * part_size;  // tracks for one thread, and for all

/// Gives the tracks that have this set, with the predictions of those models that use it.
void read_set(Library& library, const features::FeatureSet& set, const std::vector<Model>& models,
              const std::function<void(Heard&)>& take) {
  std::vector<Heard> batch;
  const auto flush = [&] {
    parallel_for((batch.size() + part_size - 1) / part_size, [&](std::size_t part) {
      const auto rest = std::span(batch).subspan(part * part_size);
      for (const auto& model : models) {
        if (model.features() == set.name) predict(model, rest.first(std::min(part_size, rest.size())));
      }
    });
    std::ranges::for_each(batch, take);
    batch.clear();
  };
  library.for_each(set, [&](const Library::Entry& entry) {
    batch.push_back(Heard::of(entry));
    if (batch.size() == batch_size) flush();
  });
  flush();
}

}  // namespace

Heard Heard::of(const Library::Entry& entry) {
  using Text = std::string;
  return {{Text(entry.path), Text(entry.artist), Text(entry.title), Text(entry.album), Text(entry.genre),
           entry.seconds},
          entry.status,
          Text(entry.message),
          {entry.values.begin(), entry.values.end()}};
}

void predict(const Model& model, std::span<Heard> tracks) {
  learn::Table table(features::feature_set(model.features()).columns);
  table.reserve(std::ssize(tracks));
  for (const auto& track : tracks) {
    if (track.status == Status::ok) table.add(track.values);
  }
  auto predictions = model::predict(model.definition(), table);
  auto next = predictions.begin();
  for (auto& track : tracks) {
    if (track.status == Status::ok) track.predictions.push_back(std::move(*next++));
  }
}

void read(const std::vector<Model>& models, const Settings& settings,
          const std::function<void(Heard&)>& take) {
  std::atomic<std::size_t> done = 0;
  run_in_parallel(
      settings,
      [&] {
        return Progress{"Reading the library", done};
      },
      [&] {
        Library library(settings);
        std::vector<std::pair<std::size_t, std::unordered_map<std::string, Prediction>>> others;
        for (std::size_t i = 0; i < models.size(); ++i) {
          const auto& set = features::feature_set(models[i].features());
          if (&set == &features::musicnn) continue;
          auto& by_path = others.emplace_back(i, 0).second;
          read_set(library, set, {models[i]}, [&](Heard& track) {
            if (track.status == Status::ok) by_path[track.song.path] = std::move(track.predictions[0]);
          });
          if (by_path.empty())
            throw Error(
                fmt::format("no track has the {} features of the model \"{}\"; scan with that model first",
                            set.name, models[i].name()));
        }
        read_set(library, features::musicnn, models, [&](Heard& track) {
          for (auto& [i, by_path] : others) {
            if (track.status == Status::ok)
              track.predictions.insert(track.predictions.begin() + i, std::move(by_path[track.song.path]));
          }
          take(track), ++done;
        });
      });
}

std::string cause_of(Status status, const std::string& message) {
  if (!message.empty()) return message;
  return status == Status::silent ? "it is silent" : "it is shorter than 3 seconds";
}

std::vector<Query> hear(const std::vector<std::string>& paths, const Settings& settings,
                        std::vector<std::string>& failures) {
  std::vector<Query> queries;
  const features::FeatureSet* sets[] = {&features::musicnn};
  library::analyse_paths(paths, sets, settings, [&](library::Result& result) {
    if (result.status != Status::ok)
      return failures.push_back(result.file->path + ": " + cause_of(result.status, result.message));
    queries.push_back({result.file->path, result.file->real_path, std::move(result.analyses[0].dense)});
  });
  if (queries.empty())
    throw Error(paths.empty() ? "no file was given" : fmt::format("{}", fmt::join(failures, "; ")));
  return queries;
}

void throw_empty(const Settings& settings) {
  throw Error(library::library_path(settings).native() +
              ": the library has no audio yet; run earmark scan on your music first");
}

bool is_there(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool is_within(std::string_view path, std::string_view folder) {
  if (folder.ends_with('/')) folder.remove_suffix(1);
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

Excludes::Excludes(const Settings& settings) : settings_(settings) {
  for (const auto& pattern : settings.excludes) {
    std::error_code failure;
    if (auto path = std::filesystem::canonical(pattern, failure); !failure) real_paths_.push_back(path);
  }
}

bool Excludes::match(const std::string& real_path) const {
  if (settings_.excludes.empty()) return false;
  for (auto path = real_path; !path.empty(); path.resize(std::min(path.rfind('/'), path.size() - 1))) {
    // A hidden folder is clutter to a walk, but may well lie above the folder that was scanned.
    if (library::is_left_out(path, settings_) && !library::is_left_out(path, {})) return true;
  }
  return std::ranges::any_of(real_paths_, [&](const auto& folder) { return is_within(real_path, folder); });
}

}  // namespace collection
}  // namespace earmark
