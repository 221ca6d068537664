#include "index/snapshot.hpp"

#include <algorithm>

#include "yours/cache.hpp"

namespace earmark::index {
namespace {

constexpr int version = 1;  // raise it when an entry's fields change

yours::Cache cache_for(const Settings& settings, const std::vector<Model>& own_models) {
  auto inputs = yours::hashed({}, version);
  for (const auto& model : own_models) {
    inputs = yours::hashed(model.name(), inputs);
    for (const auto& label : model.labels()) inputs = yours::hashed(label, inputs);
  }
  return {settings, "answers", Model::built_in("genre"), {}, inputs};
}

/// 0 for a track that has gone.
std::uint64_t revision_of(TrackId id, const Revisions& revisions) {
  const auto found = std::ranges::lower_bound(revisions, id, {}, &Revisions::value_type::first);
  return found != revisions.end() && found->first == id ? found->second : 0;
}

/// Packs or unpacks whether there is a value, and gives the place of that value or null.
template <class Value>
Value* presence_field(auto& field, std::optional<Value>& value) {
  bool is_present = value.has_value();
  field(is_present);
  if (is_present && !value) value.emplace();
  return value ? &*value : nullptr;
}

}  // namespace

void Snapshot::Entry::fields(auto&& field) {
  field(id);
  field(revision);
  for (auto* labels : {&genres, &styles, &filter_styles, &moods}) field(*labels);
  field(genre_guess.label);
  field(genre_guess.confidence);
  for (auto* flag : {&genre_is_said, &is_music, &mixing.bpm_is_sure, &mixing.key_is_sure}) field(*flag);
  if (auto* bpm = presence_field(field, mixing.bpm)) field(*bpm);
  if (auto* energy = presence_field(field, mixing.energy)) field(*energy);
  if (auto* key = presence_field(field, mixing.key)) {
    field(key->tonic);
    field(key->minor);
  }
}

Snapshot::Snapshot(const Rows& rows, const Revisions& revisions) {
  entries_.reserve(rows.size());
  for (const auto* row : rows) {
    const auto& summary = row->summary;
    entries_.push_back({.id = summary.track.id,
                        .revision = revision_of(summary.track.id, revisions),
                        .genres = summary.genres,
                        .styles = summary.styles,
                        .filter_styles = summary.filter_styles,
                        .moods = summary.moods,
                        .genre_guess = summary.genre_guess,
                        .mixing = summary.mixing,
                        .genre_is_said = summary.genre_is_said,
                        .is_music = summary.track.music});
  }
}

Snapshot::Snapshot(const Settings& settings, const std::vector<Model>& own_models)
    : entries_(cache_for(settings, own_models).load<std::vector<Entry>>().value_or(std::vector<Entry>())) {}

void Snapshot::save(const Settings& settings, const std::vector<Model>& own_models) {
  std::ranges::sort(entries_, {}, &Entry::id);
  cache_for(settings, own_models).save(entries_);
}

std::unordered_set<TrackId> Snapshot::hand_over(std::vector<Row>& rows, const Revisions& revisions) && {
  std::unordered_set<TrackId> answered;
  for (auto& row : rows) {
    auto& summary = row.summary;
    const auto id = summary.track.id;
    const auto entry = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
    if (entry == entries_.end() || entry->id != id || entry->revision != revision_of(id, revisions)) continue;
    summary.genres = std::move(entry->genres);
    summary.styles = std::move(entry->styles);
    summary.filter_styles = std::move(entry->filter_styles);
    summary.moods = std::move(entry->moods);
    summary.genre_guess = std::move(entry->genre_guess);
    summary.mixing = entry->mixing;
    summary.genre_is_said = entry->genre_is_said;
    summary.track.music = entry->is_music;
    answered.insert(id);
  }
  return answered;
}

}  // namespace earmark::index
