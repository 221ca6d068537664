#include "yours/lots.hpp"

#include <algorithm>
#include <numeric>

#include "earmark/examples.hpp"
#include "tagfile/placeholders.hpp"
#include "yours/examples.hpp"

namespace earmark::yours {
namespace {

constexpr std::size_t most_labels = 300;  // rarer tags than these have too few albums to be judged

/// Gives each label a place, however it is spelt.
class Places {
 public:
  explicit Places(word::Labels& labels) : labels_(labels) {}

  int of(const std::string& label) {
    const auto [found, is_new] = by_key_.try_emplace(label_key(label), labels_.size());
    if (is_new) labels_.push_back(label);
    return found->second;
  }

 private:
  word::Labels& labels_;
  std::unordered_map<std::string, int> by_key_;
};

/// A placeholder stands for no genre, and nor does a tag that the list does not know.
word::Labels genres_in(const std::string& tag, const word::List& list) {
  if (tag.empty()) return {};
  if (const auto* meaning = list.meaning_of(tag)) return *meaning;
  auto names = tagfile::without_placeholders("GENRE", tagfile::split_values({&tag, 1}));
  if (list.empty()) return names;
  word::Labels genres;
  for (const auto& name : names) {
    if (const auto* meaning = list.meaning_of(name))
      genres.insert(genres.end(), meaning->begin(), meaning->end());
  }
  return genres;
}

/// Keeps the labels that have most lots, and the lots that have those.
void keep_commonest(Lots& all) {
  std::vector<std::size_t> counts(all.labels.size());
  for (const auto& lot : all.lots) {
    for (const int label : lot.labels) ++counts[label];
  }
  std::vector<int> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int label) { return counts[label]; });
  order.resize(std::min(order.size(), most_labels));

  word::Labels kept;
  std::vector<int> places(counts.size(), -1);
  for (const int label : order) {
    places[label] = static_cast<int>(kept.size());
    kept.push_back(all.labels[label]);
  }
  all.labels = std::move(kept);
  for (auto& lot : all.lots) {
    for (auto& label : lot.labels) label = places[label];
    std::erase(lot.labels, -1);
  }
  std::erase_if(all.lots, [](const Lot& lot) { return lot.labels.empty(); });
}

}  // namespace

Lots lots_in(const Roster& roster, const word::Store& store) {
  Lots all;
  Places places(all.labels);
  for (const auto& genre : store.genres()) places.of(genre);  // so that they keep their places
  std::vector<std::vector<int>> labels_of_tag;
  for (const auto& tag : roster.tags()) {
    auto& labels = labels_of_tag.emplace_back();
    for (const auto& genre : genres_in(tag, store.list())) {
      if (const int place = places.of(genre); std::ranges::count(labels, place) == 0) labels.push_back(place);
    }
  }
  std::vector<Hash> label_keys;
  for (const auto& label : all.labels) label_keys.push_back(hashed(label_key(label)));

  std::unordered_map<Hash, std::size_t> by_key;
  for (const auto& track : roster.entries()) {
    const Hash owner = track.names.album != 0 ? track.names.album : track.group();
    const auto key_with = [&](const std::vector<int>& labels) {
      return std::accumulate(labels.begin(), labels.end(), owner,
                             [&](Hash key, int label) { return key + label_keys[label]; });
    };
    const auto& tagged = labels_of_tag[track.tag];
    if (!tagged.empty()) {
      ++all.tagged;
      all.tags += hashed({}, key_with(tagged) + static_cast<Hash>(track.recording));
    }
    const bool is_said = is_answered(track, store);
    const auto& labels = is_said ? store.evidence_of(track.recording)->is : tagged;
    if (labels.empty()) continue;
    // An album's corrected tracks are a lot of their own, even if they have the same labels.
    const Hash key = is_said ? ~key_with(labels) : key_with(labels);
    const auto [place, is_new] = by_key.try_emplace(key, all.lots.size());
    if (is_new)
      all.lots.push_back({.key = key, .group = track.group(), .labels = labels, .is_said = is_said});
    all.lots[place->second].ids.push_back(track.id);
  }
  keep_commonest(all);
  std::ranges::stable_sort(all.lots, {}, &Lot::group);
  return all;
}

}  // namespace earmark::yours
