#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/path_text.hpp"
#include "collection/paths.hpp"
#include "correcting/parts.hpp"
#include "correcting/proposals.hpp"
#include "earmark/examples.hpp"
#include "earmark/text.hpp"
#include "os/folders.hpp"

/// Recording what a person says, and taking it back.
namespace earmark {
namespace {

using correcting::Depth;
using correcting::Found;
using word::Entry;
using word::Labels;
using word::Part;

constexpr std::pair<Part, std::string Correction::*> members[] = {{Part::genre, &Correction::genre},
                                                                  {Part::mood, &Correction::mood},
                                                                  {Part::bpm, &Correction::bpm},
                                                                  {Part::key, &Correction::key}};

bool is_empty(const Selection& selection) { return selection.paths.empty() && selection.ids.empty(); }

/// The sure labels of an answer, or else its best guess, or its number.
Labels values_of(const Prediction* answer) {
  if (answer == nullptr) return {};
  if (answer->number) return {decimal(*answer->number, 2)};
  Labels values;
  for (const auto& guess : answer->labels) values.push_back(guess.label);
  if (values.empty() && !answer->best.label.empty()) values.push_back(answer->best.label);
  return values;
}

/// The genres in a file's tags, less placeholders and what Earmark wrote, for a model or for a correction.
Labels genres_given_in(const tagfile::Tags& tags, const Entry* correction, const word::List& list) {
  const auto given = tags.given_values("GENRE");
  Labels genres;
  for (const auto& tag : tags.values("GENRE")) {
    const bool is_own = word::has_label(tags.values(tagfile::provenance_of("GENRE")), tag) ||
                        (correction != nullptr && word::has_label(correction->introduced, tag));
    const auto* meaning = list.meaning_of(tag);  // a list may keep "Other" as a genre
    const bool counts = std::ranges::count(given, tag) > 0 || (meaning != nullptr && !meaning->empty());
    // A tag that is unfit for a label is passed over.
    if (counts && !is_own) failure_of([&] { genres.push_back(word::as_label(tag)); });
  }
  return genres;
}

std::vector<Part> parts_named(const std::vector<std::string>& names) {
  if (names.empty()) return {word::parts.begin(), word::parts.end()};
  std::vector<Part> parts;
  for (const auto& name : names) {
    const auto* found = std::ranges::find(word::parts, name, word::name_of);
    if (found == word::parts.end())
      throw Error(fmt::format("\"{}\" is not genre, mood, bpm, key or tag", name));
    parts.push_back(*found);
  }
  return parts;
}

/// The recordings that were at or below a path which is no longer there, or that the library still has there.
void add_recordings_once_at(const std::string& real_path, const word::Store& store, library::Library& library,
                            std::set<word::Recording>& recordings) {
  const auto is_there = [&](const std::string& name) {
    return without_entry(name) == real_path || collection::is_within(name, real_path);
  };
  for (const auto part : word::parts) {
    for (const auto& [recording, entry] : store.entries(part)) {
      // One that has moved since is no longer meant by that path.
      if (is_there(entry.name) && library.paths_of(recording).empty()) recordings.insert(recording);
    }
  }
  library.for_each({}, [&](const library::Analysed& analysed) {
    if (is_there(name_of(analysed.track))) recordings.insert(library::fingerprint_of(analysed));
  });
}

}  // namespace

Depth correcting::depth_for(const Sayings& sayings) {
  const auto needs_answer = [](const auto& one) {
    return std::ranges::count(one.second.is_not, word::present_answer) > 0;
  };
  return std::ranges::any_of(sayings, needs_answer) ? Depth::answers : Depth::sound;
}

void correcting::add_entries(const Found& found, const std::optional<tagfile::Tags>& tags,
                             const Sayings& sayings, std::vector<Entry>& entries,
                             std::vector<std::string>& failures) {
  for (const auto& [part, saying] : sayings) {
    Entry entry{.recording = found.recording, .part = part, .saying = saying, .name = name_of(found.track)};
    if (std::erase(entry.saying.is_not, word::present_answer) > 0 && !saying.settles()) {
      const auto values = values_of(found.track.predictions.find(answer_of(part)));
      entry.saying = after(entry.saying, word::parse(part, word::to_text({.is_not = values})));
      if (values.empty()) {
        failures.push_back(fmt::format("{}: it has no {} to rule out", entry.name, answer_of(part)));
        continue;
      }
    }
    if (tags && part != Part::tag) entry.replaces = tagfile::joined(tags->values(field_of(part)));
    if (!tags && part == Part::genre) entry.replaces = found.track.genre_tag;
    entries.push_back(std::move(entry));
  }
}

Word::Word(Settings settings) : parts_(std::make_unique<Parts>(std::move(settings))) {}
Word::Word(Word&&) noexcept = default;
Word& Word::operator=(Word&&) noexcept = default;
Word::~Word() = default;

Corrected Word::correct(const Selection& tracks, const Correction& correction) {
  correcting::Sayings sayings;
  for (const auto& [part, member] : members) {
    auto saying = word::parse(part, correction.*member);
    if (!saying.empty()) sayings[part] = std::move(saying);
  }
  if (sayings.empty()) throw Error("the correction gives no genre, mood, tempo or key");

  Corrected result;
  auto finder = parts_->finder(correcting::depth_for(sayings), result.failures);
  const auto found = finder.find(tracks);
  const auto tags = finder.tags_of(found);
  std::vector<Entry> entries;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto before = entries.size();
    correcting::add_entries(found[i], tags[i], sayings, entries, result.failures);
    result.tracks += entries.size() > before;
  }
  result.step = parts_->store.add(entries);
  return result;
}

Corrected Word::clear(const Selection& tracks, const std::vector<std::string>& parts) {
  const auto chosen = parts_named(parts);
  auto& store = parts_->store;
  store.catch_up();
  std::set<word::Recording> recordings;
  auto present = tracks;
  std::erase_if(present.paths, [&](const std::filesystem::path& path) {
    if (path.empty() || library::Describer()(path).problem.empty() || collection::is_there(path))
      return false;
    std::set<word::Recording> gone;
    add_recordings_once_at(os::real_path(path), store, parts_->library, gone);
    recordings.insert(gone.begin(), gone.end());
    return !gone.empty();
  });

  Corrected result;
  for (const auto& found : parts_->finder(Depth::identity, result.failures).find(present))
    recordings.insert(found.recording);
  std::vector<Entry> entries;
  for (const auto recording : recordings) {
    const auto before = entries.size();
    for (const auto part : chosen) {
      const auto* entry = store.find(recording, part);
      if (entry != nullptr && !entry->saying.empty())
        entries.push_back({.recording = recording, .part = part, .name = entry->name});
    }
    result.tracks += entries.size() > before;
  }
  result.step = store.add(entries);
  return result;
}

Corrected Word::take_tags(const Selection& tracks) {
  Corrected result;
  auto finder = parts_->finder(is_empty(tracks) ? Depth::identity : Depth::sound, result.failures);
  const auto found = is_empty(tracks) ? finder.find_all() : finder.find(tracks);
  const auto tags = finder.tags_of(found);
  auto& store = parts_->store;
  store.catch_up();

  std::map<word::Recording, Entry> by_recording;
  correcting::TagCounts counts;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto& [recording, track, file] = found[i];
    const auto& read = tags[i];
    if (!read) {
      result.failures.push_back(name_of(track) + ": its tags cannot be read");
      continue;
    }
    auto genres = genres_given_in(*read, store.find(recording, Part::genre), store.list());
    for (const auto& genre : genres) ++counts[genre];
    result.tracks += !genres.empty();
    // Of several copies, one that has a tag counts. With none, an earlier tag is dropped.
    auto& entry = by_recording[recording];
    if (!entry.saying.empty()) continue;
    entry = {.recording = recording,
             .part = Part::tag,
             .saying = {.is = std::move(genres)},
             .name = name_of(track)};
  }

  // The first spelling that the store meets names a genre, so the commonest tags go first.
  std::vector<Entry> entries;
  for (auto& [recording, entry] : by_recording) {
    if (!entry.saying.empty() || store.find(recording, Part::tag) != nullptr)
      entries.push_back(std::move(entry));
  }
  std::ranges::stable_sort(entries, std::greater(), [&](const Entry& entry) {
    return entry.saying.empty() ? 0 : counts[entry.saying.is[0]];
  });
  result.step = store.add(entries);
  return result;
}

void Word::take_back(std::int64_t step) { parts_->store.take_back(step); }

Correction Word::said_of(TrackId id) {
  Correction said;
  const auto analysed = parts_->library.track(id, {});
  if (!analysed) return said;
  parts_->store.catch_up();
  for (const auto& [part, member] : members) {
    said.*member = to_text(parts_->store.said(library::fingerprint_of(*analysed), part));
  }
  return said;
}

GenreList Word::genre_tags(const Selection& tracks) {
  std::vector<std::string> failures;
  auto finder = parts_->finder(Depth::identity, failures);
  const auto found = is_empty(tracks) ? finder.find_all() : finder.find(tracks);
  if (found.empty() && !failures.empty()) throw Error(failures[0]);
  std::ranges::for_each(failures, parts_->settings.notice);
  correcting::TagCounts counts;
  for (const auto& tags : finder.tags_of(found)) {
    for (const auto& genre : tags ? tags->values("GENRE") : Labels()) ++counts[genre];
  }
  parts_->store.catch_up();
  return correcting::propose_list(counts, parts_->store.list());
}

Corrected Word::use_list(const GenreList& rows) {
  const word::List list(rows);
  if (!rows.empty() && list.genres().empty()) throw Error("the list names no genre");
  return {.step = parts_->store.use(list)};
}

GenreList Word::list() {
  parts_->store.catch_up();
  return parts_->store.list().rows();
}

std::vector<std::string> Word::genres() {
  parts_->store.catch_up();
  return parts_->store.genres();
}

std::int64_t Word::revision() {
  parts_->store.catch_up();
  return parts_->store.revision();
}

}  // namespace earmark
