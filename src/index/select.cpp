#include "index/select.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "collection/search_words.hpp"
#include "earmark/error.hpp"
#include "earmark/examples.hpp"
#include "earmark/text.hpp"

namespace earmark {

TrackOrder::By TrackOrder::parse(std::string_view name) {
  constexpr std::string_view names[] = {"path", "artist",  "title", "album", "genre",  "style",
                                        "mood", "seconds", "bpm",   "key",   "energy", "added"};
  const auto* found = std::ranges::find(names, name);
  if (found == std::end(names)) {
    throw Error(fmt::format("tracks cannot be sorted by \"{}\", only by {}", name, fmt::join(names, ", ")));
  }
  return static_cast<By>(found - names);
}

namespace index {
namespace {

using By = TrackOrder::By;
using Text = std::optional<std::string_view>;
using Number = std::optional<double>;

Text unless_empty(std::string_view text) { return text.empty() ? Text() : text; }

Text first_of(const std::vector<std::string>& labels) { return labels.empty() ? Text() : labels[0]; }

std::optional<Key> sure_key(const Row& row) {
  const auto& mixing = row.summary.mixing;
  return mixing.key_is_sure ? mixing.key : std::nullopt;
}

Text text_of(const Row& row, By by) {
  switch (by) {
    case By::artist:
      return unless_empty(row.artist());
    case By::title:
      return row.title();
    case By::album:
      return row.album();
    case By::genre:
      return first_of(row.summary.genres);
    case By::style:
      return first_of(row.summary.styles);
    default:
      return first_of(row.summary.moods);
  }
}

Number number_of(const Row& row, By by) {
  switch (by) {
    case By::seconds:
      return row.summary.track.seconds;
    case By::bpm:
      return row.summary.mixing.bpm;
    case By::key:
      return sure_key(row) ? Number(place_of(*sure_key(row))) : Number();
    case By::energy:
      return row.summary.mixing.energy;
    default:
      return static_cast<double>(row.summary.track.id);
  }
}

template <class Value>
Rows sorted_by(const Rows& rows, TrackOrder order, std::optional<Value> (*value_of)(const Row&, By)) {
  using Entry = std::pair<Value, const Row*>;
  std::vector<Entry> entries;
  Rows without_value;
  for (const auto* row : rows) {
    if (const auto value = value_of(*row, order.by)) {
      entries.emplace_back(*value, row);
    } else {
      without_value.push_back(row);
    }
  }
  if (order.descending) {
    std::ranges::stable_sort(entries, std::greater(), &Entry::first);
  } else {
    std::ranges::stable_sort(entries, std::less(), &Entry::first);
  }
  Rows result;
  for (const auto& entry : entries) result.push_back(entry.second);
  result.insert(result.end(), without_value.begin(), without_value.end());
  return result;
}

std::string key_of(const std::string& label) { return label.empty() ? label : label_key(label); }

}  // namespace

Matcher::Matcher(const TrackFilter& filter, std::unordered_set<std::size_t> album_keys)
    : filter_(filter),
      album_keys_(std::move(album_keys)),
      genre_key_(key_of(filter.genre)),
      style_key_(key_of(filter.style)),
      mood_key_(key_of(filter.mood)) {
  words_ = collection::search_words(filter.words);
}

bool Matcher::has_label(const std::vector<std::string>& labels, const std::string& wanted_key) {
  return wanted_key.empty() || std::ranges::any_of(labels, [&](const std::string& label) {
           const auto [known, is_new] = keys_.try_emplace(label);
           if (is_new) known->second = key_of(label);
           return known->second == wanted_key;
         });
}

bool Matcher::matches(const Row& row) {
  const auto& summary = row.summary;
  const auto& bpm = summary.mixing.bpm;
  const auto& energy = summary.mixing.energy;
  if (!filter_.albums.empty() && !album_keys_.contains(row.album_key())) return false;
  if (filter_.unsure && !row.is_unsure()) return false;
  if (filter_.key && filter_.key != sure_key(row)) return false;
  if (filter_.bpm && !(bpm && has_tempo(*filter_.bpm, *bpm))) return false;
  if (filter_.energy && !(energy >= filter_.energy->least && energy <= filter_.energy->most)) return false;
  const auto has_word = [&](const std::string& word) { return row.text().find(word) != std::string::npos; };
  return has_label(summary.genres, genre_key_) && has_label(summary.filter_styles, style_key_) &&
         has_label(summary.moods, mood_key_) && std::ranges::all_of(words_, has_word);
}

bool is_before_by_path(const Row* a, const Row* b) {
  const auto place = [](const Track& track) { return std::tie(track.path, track.start, track.id); };
  return place(a->summary.track) < place(b->summary.track);
}

Rows sorted(const Rows& rows, TrackOrder order) {
  if (order.by == By::path) return order.descending ? Rows(rows.rbegin(), rows.rend()) : rows;
  if (order.by < By::seconds) return sorted_by(rows, order, text_of);
  return sorted_by(rows, order, number_of);
}

bool goes_by_names(TrackOrder order) { return order.by <= By::album || order.by == By::added; }

int place_of(Key key) { return 2 * key.camelot_number() + (key.minor ? 0 : 1); }

}  // namespace index
}  // namespace earmark
