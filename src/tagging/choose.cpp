#include <algorithm>

#include "earmark/examples.hpp"
#include "earmark/scan.hpp"
#include "earmark/tag.hpp"
#include "model/definition.hpp"
#include "tagfile/placeholders.hpp"
#include "tagfile/recording.hpp"
#include "tagfile/tempo_key.hpp"
#include "tagging/album.hpp"
#include "tagging/change.hpp"
#include "tagging/mapping.hpp"
#include "tagging/measures.hpp"
#include "tagging/targets.hpp"

/// From what the models hear to the changes that files are to get.
namespace earmark {
namespace {

namespace fs = std::filesystem;
using tagfile::Values;
using tagging::Target;

/// What a file's tags say, before its changes are chosen.
struct Present {
  FieldValues fields;
  tagging::AlbumTrack names;
};

/// The built-in models are for music. Whoever puts models of their own in the place of both may be sorting
/// other sounds, and those models then decide what they know.
bool uses_built_in_model(const TagOptions& options) {
  const auto is_replaced = [&](const char* name) {
    return std::ranges::count(options.models, name, &Model::name) > 0;
  };
  return !is_replaced("genre") || !is_replaced("mood");
}

/// A file that may be tagged has a suggestion, perhaps empty, for each target. Any other has none.
FileChange suggestions_for(const Track& track, std::span<const Target> targets,
                           const std::vector<Model>& models, const TagOptions& options) {
  FileChange file{.path = track.path, .recording = track.recording};
  if (track.status == Status::error && track.number == 0) {
    tagging::fail(file, track.message);
  } else if (track.has_cue_sheet) {
    file.message = "left alone, as a cue sheet divides it into several tracks";
  } else if (track.status == Status::ok && (track.music || !uses_built_in_model(options))) {
    for (const auto& target : targets) {
      const auto& prediction = track.predictions[target.model];
      if (!prediction) continue;
      file.suggested[target.field] =
          tagging::sure_values(*prediction, models[target.model], target.field, options);
    }
  }
  return file;
}

void agree_by_album(Plan& plan, std::span<const Present> present, const std::string& field,
                    const model::Definition& model) {
  std::map<std::string, std::string> families;
  for (Index i = 0; i < std::ssize(model.labels); ++i) {
    families[model.labels[i]] = model.labels[model::family_of(model, i)];
  }
  std::vector<Values*> labels;
  std::vector<tagging::AlbumTrack> tracks;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (plan[i].suggested.empty()) continue;
    labels.push_back(&plan[i].suggested.at(field));
    tracks.push_back(present[i].names);
    if (!labels.back()->empty()) tracks.back().genre = labels.back()->front();
  }
  tagging::agree_by_album(tracks, families);
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const auto& genre = tracks[i].genre;
    if (!genre.empty() && (labels[i]->empty() || labels[i]->front() != genre)) *labels[i] = {genre};
  }
}

/// Players group tracks by a field's whole text, so "Sad; Happy" must not stand beside "Happy; Sad".
void put_in_order(Values& labels) { std::ranges::stable_sort(labels, {}, label_key); }

Values as_written(Values labels, const Target& target, const tagging::Mapping& mapping) {
  std::erase_if(labels, [&](const std::string& label) {
    return std::ranges::count(target.withheld, label) > 0 && !mapping.names(label);
  });
  if (target.in_order) put_in_order(labels);
  return mapping.apply(labels);
}

/// The field's values once it has got the labels.
Values merged(const std::string& field, const Values& present, const Values& labels, TagMode mode) {
  if (mode == TagMode::append && tagfile::is_measure(field)) mode = TagMode::fill;  // it holds one value
  auto values = mode == TagMode::replace ? Values() : tagfile::without_placeholders(field, present);
  if (mode == TagMode::fill && !values.empty()) return present;
  const auto kept = values.size();
  for (const auto& label : labels) {
    if (std::ranges::count(values, label_key(label), label_key) == 0) values.push_back(label);
  }
  if (values.size() == kept) return present;
  if (field == "MOOD") put_in_order(values);
  return values;
}

void choose_changes(FileChange& file, FieldValues present, TagMode mode) {
  file.fields.clear();
  for (const auto& [field, labels] : file.suggested) {
    const auto& before = present[field];
    const auto after = merged(field, before, labels, mode);
    if (after != before) file.fields.push_back({.field = field, .before = before, .after = after});
  }
}

tagfile::Tags tags_of(const FieldValues& fields) { return {.fields = {fields.begin(), fields.end()}}; }

bool has_empty_field(const FieldValues& fields) {
  const auto tags = tags_of(fields);
  return std::ranges::any_of(fields, [&](const auto& entry) {
    const auto& field = entry.first;
    const bool is_note = field.starts_with(tagfile::provenance_of(""));
    return !is_note && tagfile::without_placeholders(field, tags.values(field)).empty();
  });
}

}  // namespace

Plan plan_tags(const std::vector<fs::path>& paths, const TagOptions& options, const Settings& settings) {
  const tagging::Mapping mapping(options.mapping);
  const Scan scan(paths, options.models, settings);
  const auto targets = tagging::targets_of(scan.models(), options);
  if (!targets.empty()) mapping.check(scan.models());

  Plan plan;
  scan.run([&](const Track& track) {
    const bool is_listed = !plan.empty() && plan.back().path == track.path;  // by another of its cue tracks
    if (!is_listed) plan.push_back(suggestions_for(track, targets, scan.models(), options));
  });

  std::vector<Present> present(plan.size());
  tagging::for_each_file(plan, "Reading tags", settings, [&](std::size_t i) {
    if (plan[i].suggested.empty()) return;
    const tagfile::Source file(plan[i].path);
    const auto tags = tagfile::read(file);
    if (plan[i].recording == 0) plan[i].recording = tagfile::recording_of(file);
    for (const auto& target : targets) present[i].fields[target.field] = tags.values(target.field);
    tagging::suit_suggestions(plan[i].suggested, present[i].fields, tags, tagfile::container_of(file),
                              options.mode);
    present[i].names = {.folder = fs::absolute(plan[i].path).parent_path(),
                        .artist = tags.artist,
                        .album_artist = tags.album_artist,
                        .album = tags.album,
                        .compilation = tags.compilation};
  });

  for (const auto& target : targets) {
    if (target.by_album)
      agree_by_album(plan, present, target.field, scan.models()[target.model].definition());
  }
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (plan[i].suggested.empty()) continue;
    for (const auto& target : targets) {
      auto& labels = plan[i].suggested.at(target.field);
      labels = as_written(labels, target, mapping);
    }
    choose_changes(plan[i], std::move(present[i].fields), options.mode);
  }
  return plan;
}

Plan plan_fields(const std::map<fs::path, FieldValues>& files, const TagOptions& options,
                 const Settings& settings) {
  std::vector<fs::path> paths;
  for (const auto& [path, fields] : files) {
    if (options.mode != TagMode::fill || has_empty_field(fields)) paths.push_back(path);
  }
  auto plan = plan_tags(paths, options, settings);
  std::erase_if(plan, [&](const FileChange& file) { return !files.contains(file.path); });
  for (auto& file : plan) {
    const auto tags = tags_of(files.at(file.path));
    FieldValues present;
    for (const auto& [field, labels] : file.suggested) present[field] = tags.values(field);
    choose_changes(file, std::move(present), options.mode);
    file.fields = tagging::with_notes(file, tags);
  }
  return plan;
}

}  // namespace earmark
