#include <algorithm>

#include "collection/scan_job.hpp"
#include "earmark/scan.hpp"
#include "earmark/tag.hpp"
#include "model/definition.hpp"
#include "tagfile/placeholders.hpp"
#include "tagfile/recording.hpp"
#include "tagfile/tempo_key.hpp"
#include "tagging/album.hpp"
#include "tagging/change.hpp"
#include "tagging/least_score.hpp"
#include "tagging/mapping.hpp"
#include "tagging/measures.hpp"
#include "tagging/merge.hpp"
#include "tagging/targets.hpp"
#include "tagging/typed.hpp"

/// From what the models hear and the person has said to the changes that files are to get.
namespace earmark {
namespace {

namespace fs = std::filesystem;
using tagfile::Values;
using tagging::Target;

/// What is known of a file before its changes are chosen.
struct Present {
  bool is_heard = false;  ///< it is audio and ok, though perhaps not music
  bool is_read = false;   ///< its tags are needed, and so it may change
  FieldValues heard;   ///< by field, what a model is sure of. A field has no entry if no model may fill it.
  FieldValues said;    ///< likewise, where the person has settled it
  FieldValues fields;  ///< of its tags: those that may change, and Earmark's notes on them
  tagging::AlbumTrack names;
  std::map<std::string, Prediction> genres;  ///< by field, the whole answer where it goes by album
};

/// The built-in models are for music. Whoever puts models of their own in the place of both may be sorting
/// other sounds, and those models then decide what they know.
bool uses_built_in_model(const TagOptions& options) {
  const auto is_replaced = [&](const char* name) {
    return std::ranges::count(options.models, name, &Model::name) > 0;
  };
  return !is_replaced("genre") || !is_replaced("mood");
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

/// Listens to some files, reads their tags, and then chooses each one's changes.
class Planner {
 public:
  Planner(const std::vector<fs::path>& paths, const TagOptions& options, const Settings& settings)
      : options_(options),
        mapping_(options.mapping),
        scan_(paths, options.models, settings, word::Genre::yours),
        word_(scan_.answerer.word()),
        targets_(tagging::targets_of(models(), options)) {
    if (!targets_.empty()) check_options();
    scan_.run(settings, [&](const Track& track) {
      const bool is_listed =
          !plan_.empty() && plan_.back().path == track.path;  // by another of its cue tracks
      if (!is_listed) add(track);
    });
    tagging::for_each_file(plan_, "Reading tags", settings, [&](std::size_t i) { read_tags(i); });
    for (const auto& target : targets_) {
      if (target.by_album) agree_by_album(target);
    }
  }

  std::size_t size() const { return plan_.size(); }
  const fs::path& path(std::size_t i) const { return plan_[i].path; }

  FileChange choose(std::size_t i) const { return choose(i, tags_of(present_[i].fields)); }

  /// For a file whose fields are as in `tags`.
  FileChange choose(std::size_t i, const tagfile::Tags& tags) const {
    auto file = plan_[i];
    if (!present_[i].is_read || file.failed) return file;
    for (const auto& target : targets_) {
      choose_field(file, present_[i], target, target.field, tags);
      for (const auto& name : tagfile::other_names_of(target.field)) {
        if (present_[i].fields.contains(name)) choose_field(file, present_[i], target, name, tags);
      }
    }
    std::ranges::sort(file.fields, {}, &FieldChange::field);
    return file;
  }

 private:
  const std::vector<Model>& models() const { return scan_.answerer.models(); }

  void check_options() const {
    auto known = audio_models(options_.models);  // with the genres that the person's list leaves out
    known.insert(known.end(), models().begin(), models().end());
    mapping_.check(known);
    if (!options_.clean) return;
    if (word_->list().empty()) throw Error("tags are cleaned by your list of genres, and you have none yet");
    if (std::ranges::count(targets_, "GENRE", &Target::field) == 0) {
      throw Error("only genres can be cleaned, and no genre is to be written");
    }
  }

  /// What a correction must be about to outrank the target's model.
  std::optional<word::Part> part_of(const Target& target) const {
    const auto* found = std::ranges::find(word::parts, models()[target.model].name(), word::answer_of);
    return found != word::parts.end() ? *found : tagging::part_in(target.field);
  }

  Values sure_values(Prediction prediction, std::size_t model, const std::string& field) const {
    if (options_.min_score)
      prediction = tagging::with_least_score(prediction, models()[model], *options_.min_score);
    return tagging::sure_values(prediction, models()[model], field, options_);
  }

  Values sure_values(const Track& track, std::size_t model, const std::string& field) const {
    return sure_values(track.predictions[model].value_or(Prediction()), model, field);
  }

  void agree_by_album(const Target& target) {
    std::vector<Present*> members;
    std::vector<tagging::AlbumTrack> tracks;
    for (auto& file : present_) {
      if (!file.genres.contains(target.field)) continue;
      members.push_back(&file);
      tracks.push_back(file.names);
      tracks.back().genre = std::move(file.genres.at(target.field));
    }
    tagging::agree_by_album(tracks, models()[target.model].definition());
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      members[i]->heard[target.field] = sure_values(tracks[i].genre, target.model, target.field);
    }
  }

  void add(const Track& track) {
    auto& file = plan_.emplace_back(FileChange{.path = track.path, .recording = track.recording});
    auto& present = present_.emplace_back();
    if (track.status == Status::error && track.number == 0) return tagging::fail(file, track.message);
    if (track.has_cue_sheet) {
      file.message = "left alone, as a cue sheet divides it into several tracks";
      return;
    }
    const bool may_label = track.music || !uses_built_in_model(options_);
    for (const auto& target : targets_) {
      if (!track.predictions[target.model]) continue;
      present.is_heard = true;
      if (may_label) present.heard[target.field] = sure_values(track, target.model, target.field);
      if (may_label && target.by_album) present.genres[target.field] = *track.predictions[target.model];
      const auto part = part_of(target);
      if (!part || !word_->said(track.recording, *part).settles()) continue;
      const auto holder = std::ranges::find(models(), answer_of(*part), &Model::name);
      if (holder != models().end())
        present.said[target.field] = sure_values(track, holder - models().begin(), target.field);
    }
    present.is_read = present.is_heard || options_.clean;
  }

  void read_tags(std::size_t i) {
    auto& present = present_[i];
    if (!present.is_read) return;
    const tagfile::Source file(plan_[i].path);
    const auto tags = tagfile::read(file);
    if (plan_[i].recording == 0) plan_[i].recording = tagfile::recording_of(file);
    for (const auto& target : targets_) {
      present.fields[target.field] = tags.values(target.field);
      const auto part = part_of(target);
      if (!part || word_->said(plan_[i].recording, *part).empty()) continue;
      for (const auto& name : tagfile::filled_other_names(target.field, tags))
        present.fields[name] = tags.values(name);
    }
    const auto container = tagfile::container_of(file);
    tagging::suit_suggestions(present.heard, present.fields, tags, container, options_.mode);
    tagging::suit_suggestions(present.said, present.fields, tags, container, TagMode::replace);
    for (const auto& [field, values] : FieldValues(present.fields)) {
      const auto note = tagfile::provenance_of(field);
      if (tags.fields.contains(note)) present.fields[note] = tags.values(note);
    }
    if (present.genres.empty()) return;  // only albums need its names
    present.names = {.folder = fs::absolute(plan_[i].path).parent_path(),
                     .artist = tags.artist,
                     .album_artist = tags.album_artist,
                     .album = tags.album,
                     .compilation = tags.compilation};
  }

  /// The labels for a field, as they are written. A file that is not music has none.
  std::optional<Values> labels_for(const Present& present, const Target& target, const std::string& field,
                                   const tagging::Offer& offer) const {
    if (!present.is_heard) return {};
    const auto& answers = offer.saying.settles() ? present.said : present.heard;
    auto labels = answers.contains(field) ? answers.at(field) : Values();
    std::erase_if(labels, [&](const std::string& label) {
      const bool is_withheld = std::ranges::count(target.withheld, label) > 0 && !mapping_.names(label);
      return !offer.saying.settles() && (is_withheld || rules_out(offer.saying, offer.part, label));
    });
    if (target.in_order) tagging::put_in_order(labels);
    return mapping_.apply(labels);
  }

  void choose_field(FileChange& file, const Present& present, const Target& target, const std::string& field,
                    const tagfile::Tags& tags) const {
    tagging::Offer offer;
    if (const auto part = part_of(target); part && present.is_heard) {
      offer = {.part = *part,
               .saying = word_->said(file.recording, *part),
               .entry = word_->find(file.recording, *part)};
    }
    offer.labels = labels_for(present, target, field, offer);
    auto merged = tagging::merge(field, tags, offer, options_, word_->list());
    if (present.heard.contains(field) || !merged.suggested.empty())
      file.suggested[field] = std::move(merged.suggested);
    if (!merged.message.empty()) file.message = std::move(merged.message);
    auto before = tags.values(field);
    if (merged.values != before)
      file.fields.push_back({.field = field, .before = std::move(before), .after = std::move(merged.values)});
  }

  const TagOptions& options_;
  tagging::Mapping mapping_;
  collection::ScanJob scan_;
  const word::Store* word_;  ///< null only if there are no models, and so no targets
  std::vector<Target> targets_;
  Plan plan_;
  std::vector<Present> present_;  ///< for each file of the plan
};

bool is_corrected(const fs::path& path, const word::Store& word) {
  word::Recording recording = 0;
  if (word.revision() == 0 || failure_of([&] { recording = tagfile::recording_of(tagfile::Source(path)); }))
    return false;
  return std::ranges::any_of(word::parts, [&](word::Part part) {
    return part != word::Part::tag && !word.said(recording, part).empty();
  });
}

}  // namespace

Plan plan_tags(const std::vector<fs::path>& paths, const TagOptions& options, const Settings& settings) {
  const Planner planner(paths, options, settings);
  Plan plan;
  plan.reserve(planner.size());
  for (std::size_t i = 0; i < planner.size(); ++i) plan.push_back(planner.choose(i));
  return plan;
}

Plan plan_fields(const std::map<fs::path, FieldValues>& files, const TagOptions& options,
                 const Settings& settings) {
  const bool only_fills = options.mode == TagMode::fill && !options.clean && !options.refresh;
  const word::Store word(settings);
  std::vector<fs::path> paths;
  for (const auto& [path, fields] : files) {
    if (!only_fills || has_empty_field(fields) || is_corrected(path, word)) paths.push_back(path);
  }
  const Planner planner(paths, options, settings);
  Plan plan;
  for (std::size_t i = 0; i < planner.size(); ++i) {
    const auto given = files.find(planner.path(i));
    if (given == files.end()) continue;
    const auto tags = tags_of(given->second);
    auto& file = plan.emplace_back(planner.choose(i, tags));
    file.fields = tagging::with_notes(file, tags);
  }
  return plan;
}

}  // namespace earmark
