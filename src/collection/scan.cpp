#include "earmark/scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <map>
#include <utility>

#include "audio/samples.hpp"
#include "base/parallel.hpp"
#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "library/analyse.hpp"
#include "model/definition.hpp"

namespace earmark {
namespace {

using features::FeatureSet;
using features::Medium;

constexpr std::pair<std::string_view, Medium> built_ins[] = {
    {"genre", Medium::audio}, {"mood", Medium::audio}, {"composer", Medium::midi}, {"era", Medium::midi}};
constexpr std::string_view track_keys[] = {"path", "status", "message", "seconds"};

/// Fills in one model's predictions for a run of tracks.
void predict(const Model& model, std::size_t model_index, const FeatureSet& set, std::size_t set_index,
             std::span<const library::Result> results, std::span<Track> tracks) {
  learn::Table table(set.columns);
  table.reserve(std::ssize(results));
  std::vector<Track*> heard;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].status != Status::ok || results[i].file->medium != set.medium()) continue;
    table.add(results[i].analyses[set_index].dense, results[i].analyses[set_index].sparse);
    heard.push_back(&tracks[i]);
  }
  auto predictions = model::predict(model.definition(), table);
  for (std::size_t i = 0; i < heard.size(); ++i)
    heard[i]->predictions[model_index] = std::move(predictions[i]);
}

Track track_of(const library::Result& result, std::size_t models) {
  Track track{result.file->path,          result.status,  result.message, result.seconds,
              result.file->has_cue_sheet, result.analysed};
  if (track.has_cue_sheet && track.status == Status::ok) {
    track.message += track.message.empty() ? "" : "; ";
    track.message += "taken as one track, though a cue sheet divides it";
  }
  track.predictions.resize(models);
  return track;
}

}  // namespace

struct Scan::Files : library::Walk {};

Scan::Scan(const std::vector<std::filesystem::path>& paths, const std::vector<Model>& own_models,
           Settings settings)
    : settings_(std::move(settings)),
      files_(std::make_shared<Files>(Files{library::walk(paths, settings_)})) {
  const auto is_taken = [&](std::string_view name) {
    return std::ranges::count(models_, name, &Model::name) > 0;
  };
  for (const auto& [name, medium] : built_ins) {
    const bool replaced = std::ranges::count(own_models, name, &Model::name) > 0;
    if (!replaced && std::ranges::count(files_->files, medium, &library::File::medium) > 0) {
      models_.push_back(Model::built_in(name));
    }
  }
  for (const auto& model : own_models) {
    if (is_taken(model.name()) || std::ranges::count(track_keys, model.name()) > 0) {
      throw Error(
          fmt::format("the name \"{}\" is already in the output; rename that model's file", model.name()));
    }
    models_.push_back(model);
  }
}

void Scan::run(const std::function<void(const Track&)>& take) const {
  std::vector<const FeatureSet*> sets;
  std::vector<std::size_t> set_of_model;
  for (const auto& model : models_) {
    const auto* set = &features::feature_set(model.features());
    set_of_model.push_back(std::ranges::find(sets, set) - sets.begin());
    if (set_of_model.back() == sets.size()) sets.push_back(set);
  }

  const auto tracks_of = [&](const std::vector<library::Result>& results) {
    std::vector<Track> tracks;
    for (const auto& result : results) tracks.push_back(track_of(result, models_.size()));
    for (std::size_t i = 0; i < models_.size(); ++i) {
      predict(models_[i], i, *sets[set_of_model[i]], set_of_model[i], results, tracks);
    }
    return tracks;
  };
  std::future<std::vector<Track>> pending;
  const auto give = [&](std::future<std::vector<Track>> run) {
    if (run.valid()) std::ranges::for_each(run.get(), std::cref(take));
  };

  library::Library library(settings_);
  library::analyse(files_->files, sets, library, settings_, [&](std::vector<library::Result> results) {
    // A full run came from the library, so more follow at once: another core predicts while they are read.
    const bool overlap = results.size() >= library::longest_run && job_count(settings_.jobs) > 1;
    const auto policy = overlap ? std::launch::async : std::launch::deferred;
    give(std::exchange(pending, std::async(policy, tracks_of, std::move(results))));
    if (!overlap) give(std::move(pending));
  });
  give(std::move(pending));
  library.forget_missing(*files_);
}

Track label_samples(std::span<const float> samples, int channels, int rate, const std::vector<Model>& models,
                    bool whole) {
  audio::Samples sound(samples, channels, rate);
  Track track{.seconds = sound.seconds(), .analysed = true};
  std::map<const FeatureSet*, features::Analysis> analyses;
  for (const auto& model : models) {
    const auto& set = features::feature_set(model.features());
    if (set.medium() != Medium::audio) throw Error(fmt::format("the model {} is for MIDI", model.name()));
    if (!analyses.contains(&set)) analyses[&set] = std::get<FeatureSet::Hear>(set.extract)(sound, whole);
    track.status = std::max(track.status, analyses[&set].status);
    auto& prediction = track.predictions.emplace_back();
    if (analyses[&set].status != Status::ok) continue;
    learn::Table table(set.columns);
    table.add(analyses[&set].dense);
    prediction = model::predict(model.definition(), table)[0];
  }
  return track;
}

// Written directly, since no JSON library spells stray bytes as Python does.
std::string to_json(const Track& track, const std::vector<Model>& models) {
  auto line = fmt::format(R"({{"path": {}, "status": "{}", "seconds": {})", json_string(track.path),
                          name_of(track.status), decimal(track.seconds, 2));
  if (!track.message.empty()) line += R"(, "message": )" + json_string(track.message);
  for (std::size_t i = 0; i < models.size(); ++i) {
    const auto& prediction = track.predictions[i];
    if (!prediction) continue;
    line += ", " + json_string(models[i].name()) + R"(: {"labels": [)";
    for (const auto& guess : prediction->labels) {
      line.append(&guess == prediction->labels.data() ? "" : ", ").append(json_string(guess.label));
    }
    line += R"(], "scores": {)";
    for (std::size_t label = 0; label < prediction->scores.size(); ++label) {
      line.append(label == 0 ? "" : ", ").append(json_string(models[i].labels()[label]));
      line.append(": ").append(decimal(prediction->scores[label], 5));
    }
    line += "}}";
  }
  return line + '}';
}

}  // namespace earmark
