#include <algorithm>

#include "earmark/examples.hpp"
#include "tagfile/placeholders.hpp"
#include "word/store.hpp"

/// From the entries and the list to the person's genres, and what is known of each recording.
namespace earmark::word {
namespace {

bool is_placeholder(const std::string& tag) { return tagfile::without_placeholders("GENRE", {tag}).empty(); }

}  // namespace

/// A correction counts even if the list does not know its words, or drops them. A tag then does not.
Labels Store::in_terms_of_list(const Labels& labels, Part part) const {
  Labels genres;
  for (const auto& label : labels) {
    const auto* meaning = list_.meaning_of(label);
    if (meaning != nullptr && !meaning->empty()) {
      genres.insert(genres.end(), meaning->begin(), meaning->end());
    } else if (part == Part::genre || (list_.empty() && !is_placeholder(label))) {
      genres.push_back(label);
    }
  }
  return genres;
}

/// A genre that is new joins the others.
const std::vector<int>& Store::places_of(const std::string& label, Part part) {
  const auto [found, is_new] = places_by_label_[part].try_emplace(label);
  if (!is_new) return found->second;
  for (const auto& genre : in_terms_of_list({label}, part)) {
    const auto [place, is_new_genre] = place_by_key_.emplace(label_key(genre), genres_.size());
    if (is_new_genre) {
      genres_.push_back(genre);
      uses_.push_back(0);
    }
    found->second.push_back(place->second);
  }
  return found->second;
}

/// Adds the genres that an entry names, less those that are ruled out.
void Store::add_genres(const Entry& entry, const Labels& ruled_out, Evidence& evidence) {
  const auto is_ruled_out = [&](const std::string& genre) { return has_label(ruled_out, genre); };
  for (const auto& label : entry.saying.is) {
    if (!ruled_out.empty() && std::ranges::any_of(in_terms_of_list({label}, entry.part), is_ruled_out))
      continue;
    for (const int place : places_of(label, entry.part)) {
      if (std::ranges::count(evidence.is, place) == 0) evidence.is.push_back(place);
    }
  }
}

void Store::weigh(Recording recording) {
  if (const auto old = evidence_.extract(recording)) {
    for (const int place : old.mapped().is) --uses_[place];
  }
  unnamed_.erase(recording);

  Evidence evidence;
  Labels ruled_out;
  const auto* correction = find(recording, Part::genre);
  if (correction != nullptr && !correction->saying.empty()) {
    add_genres(*correction, {}, evidence);
    evidence.none = correction->saying.none;
    if (evidence.is.empty()) {
      unnamed_.insert(recording);
      ruled_out = in_terms_of_list(correction->saying.is_not, Part::genre);
    }
  }
  const auto* tag = find(recording, Part::tag);
  if (tag != nullptr && evidence.empty()) {
    add_genres(*tag, ruled_out, evidence);
    if (!evidence.is.empty()) evidence.source = Evidence::Source::tag;
  }
  for (const auto& genre : ruled_out) {
    const auto found = place_by_key_.find(label_key(genre));
    if (found != place_by_key_.end()) evidence.is_not.push_back(found->second);
  }
  for (const int place : evidence.is) ++uses_[place];
  if (!evidence.empty()) evidence_.emplace(recording, std::move(evidence));
}

void Store::weigh_changes(std::size_t first) {
  const auto known = genres_.size();
  for (auto i = first; i < changes_.size(); ++i) weigh(changes_[i].recording);
  if (genres_.size() > known) {  // one of which may have been ruled out before it was in use
    for (const auto recording : std::set(unnamed_)) {
      weigh(recording);
      changes_.push_back({.revision = revision_, .recording = recording});
    }
  }
  // A genre goes with its last track, unless it is on the list.
  const auto others = std::span(uses_).subspan(list_.genres().size());
  if (std::ranges::count(others, 0u) > 0) weigh_all();
}

void Store::weigh_all() {
  genres_revision_ = revision_;
  genres_ = list_.genres();
  uses_.assign(genres_.size(), 0);
  place_by_key_.clear();
  for (int place = 0; place < std::ssize(genres_); ++place)
    place_by_key_.emplace(label_key(genres_[place]), place);
  places_by_label_.clear();
  evidence_.clear();
  evidence_.reserve(changes_.size());
  for (const auto& change : changes_) weigh(change.recording);
  for (const auto recording : std::set(unnamed_)) weigh(recording);
}

std::vector<Recording> Store::changed_since(std::int64_t revision) const {
  std::vector<Recording> recordings;
  const auto first = std::ranges::upper_bound(changes_, revision, {}, &Change::revision);
  std::ranges::transform(first, changes_.end(), std::back_inserter(recordings), &Change::recording);
  return recordings;
}

const Evidence* Store::evidence_of(Recording recording) const {
  const auto found = evidence_.find(recording);
  return found == evidence_.end() ? nullptr : &found->second;
}

Saying Store::said(Recording recording, Part part) const {
  const auto* entry = find(recording, part);
  if (entry == nullptr) return {};
  if (part != Part::genre) return entry->saying;
  Saying saying{.is_not = in_terms_of_list(entry->saying.is_not, part), .none = entry->saying.none};
  const auto* evidence = evidence_of(recording);
  if (evidence == nullptr || evidence->source != Evidence::Source::correction) return saying;
  for (const int place : evidence->is) saying.is.push_back(genres_[place]);
  return saying;
}

}  // namespace earmark::word
