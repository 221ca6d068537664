#include "index/table.hpp"

#include <algorithm>

namespace earmark::index {
namespace {

/// Counts texts, which must outlive it.
class Tally {
 public:
  void add(std::string_view text) { ++counts_[text]; }

  void add(const std::vector<std::string>& texts) {
    for (const auto& text : texts) add(text);
  }

  std::vector<LabelCount> commonest_first() const {
    std::vector<LabelCount> all;
    for (const auto& [text, count] : counts_) all.push_back({.label = std::string(text), .count = count});
    std::ranges::sort(all, {}, &LabelCount::label);
    std::ranges::stable_sort(all, std::greater(), &LabelCount::count);
    return all;
  }

  LabelCount commonest() const { return counts_.empty() ? LabelCount() : commonest_first()[0]; }

 private:
  std::unordered_map<std::string_view, std::size_t> counts_;
};

}  // namespace

void Table::change(std::vector<Row> rows, std::span<const TrackId> gone) {
  std::unordered_set<const Row*> leaving;
  std::vector<Row*> arriving;
  bool answers_changed = false;
  for (auto& row : rows) {
    const auto id = row.summary.track.id;
    const auto old = rows_.find(id);
    if (old != rows_.end() && old->second.has_names_of(row)) {
      answers_changed |= old->second.take_answers(std::move(row));
      continue;
    }
    if (old != rows_.end()) leaving.insert(&old->second);
    arriving.push_back(&rows_.insert_or_assign(id, std::move(row)).first->second);
  }
  for (const auto id : gone) {
    if (const auto* row = find(id)) leaving.insert(row);
  }

  const bool names_changed = !leaving.empty() || !arriving.empty();
  if (!names_changed && !answers_changed) return;
  ++state_.version;
  std::erase_if(orders_, [&](const auto& order) { return names_changed || !goes_by_names(order.first); });
  if (!names_changed) return;

  std::erase_if(by_path_, [&](const Row* row) { return leaving.contains(row); });
  for (const auto id : gone) rows_.erase(id);
  std::ranges::stable_sort(arriving, is_before_by_path);
  const auto middle = by_path_.insert(by_path_.end(), arriving.begin(), arriving.end());
  std::inplace_merge(by_path_.begin(), middle, by_path_.end(), is_before_by_path);
  regroup();
}

void Table::regroup() {
  readable_.clear();
  unreadable_.clear();
  albums_.clear();
  state_.tagged = 0;
  for (auto* row : by_path_) {
    if (!row->is_readable()) {
      unreadable_.push_back(row);
      continue;
    }
    readable_.push_back(row);
    auto& album = albums_[row->album_key()];
    album.push_back(row);
    row->summary.album = album[0]->summary.track.id;
    if (!row->summary.track.genre_tag.empty()) ++state_.tagged;
  }
  state_.tracks = readable_.size();
  state_.unreadable = unreadable_.size();
  state_.albums = albums_.size();
}

const Row* Table::find(TrackId id) const {
  const auto found = rows_.find(id);
  return found == rows_.end() ? nullptr : &found->second;
}

std::optional<AlbumSummary> Table::album_of(TrackId id) const {
  const auto* member = find(id);
  if (member == nullptr || !member->is_readable()) return {};
  const auto& rows = albums_.at(member->album_key());
  const auto& first = rows[0]->summary.track;
  AlbumSummary album{.id = first.id, .title = album_title(first), .tracks = rows.size()};
  Tally artists;
  Tally genres;
  for (const auto* row : rows) {
    album.seconds += row->summary.track.seconds;
    artists.add(row->summary.track.artist);
    genres.add(row->summary.genres);
  }
  if (auto artist = artists.commonest(); 2 * artist.count > rows.size())
    album.artist = std::move(artist.label);
  album.genre = genres.commonest().label;
  return album;
}

Rows Table::select(const TrackFilter& filter, TrackOrder order) {
  std::unordered_set<std::size_t> album_keys;
  for (const auto id : filter.albums) {
    if (const auto* row = find(id)) album_keys.insert(row->album_key());
  }
  Matcher matcher(filter, std::move(album_keys));
  if (!orders_.contains(order)) orders_.emplace(order, sorted(readable_, order));
  Rows matches;
  for (const auto* row : orders_.at(order)) {
    if (matcher.matches(*row)) matches.push_back(row);
  }
  return matches;
}

Facets Table::facets() const {
  Facets facets;
  Tally genres;
  Tally styles;
  Tally moods;
  std::map<int, LabelCount> keys;
  for (const auto* row : readable_) {
    const auto& summary = row->summary;
    genres.add(summary.genres);
    styles.add(summary.filter_styles);
    moods.add(summary.moods);
    if (row->is_unsure()) ++facets.unsure;
    if (!summary.mixing.key || !summary.mixing.key_is_sure) continue;
    auto& key = keys[place_of(*summary.mixing.key)];
    if (key.count++ == 0) key.label = summary.mixing.key->name();
  }
  facets.genres = genres.commonest_first();
  facets.styles = styles.commonest_first();
  facets.moods = moods.commonest_first();
  for (const auto& [place, key] : keys) facets.keys.push_back(key);
  return facets;
}

}  // namespace earmark::index
