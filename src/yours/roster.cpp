#include "yours/roster.hpp"

#include <xxhash.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "base/path_text.hpp"
#include "earmark/text.hpp"

namespace earmark::yours {
namespace {

// A name is vague, and ignored, if more tracks than this have it. An artist must also have most of the
// library.
constexpr std::size_t largest_album = 100;
constexpr std::size_t least_vague_artist = 50;

/// The name of the folder alone, since a scan's paths may be relative.
std::string_view folder_name_in(std::string_view path) { return name_in(parent_of(path)); }

Names names_in(std::string_view artist, std::string_view album, std::string_view path) {
  Names names;
  if (const auto key = artist_key(artist); !key.empty()) names.artist = hashed(key);
  const auto title = folded(album);
  if (title.empty() || title == "unknown" || title.starts_with("unknownalbum")) return names;
  names.album = hashed(title, names.artist != 0 ? names.artist : hashed(folder_name_in(path)));
  return names;
}

}  // namespace

Hash hashed(std::string_view bytes, Hash seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Roster::Roster(library::Library& library) {
  std::unordered_map<std::string, std::size_t> place_of_tag{{"", 0}};
  // Folding names is the slow part, and a track usually has those of the one before.
  Hash last_spelling = 0;
  Names names;
  library.for_each_audio_track([&](const library::Library::Listed& track) {
    const auto spelling = hashed(track.artist, hashed(track.album, hashed(folder_name_in(track.path))));
    if (spelling != last_spelling) names = names_in(track.artist, track.album, track.path);
    last_spelling = spelling;
    const auto [tag, is_new] = place_of_tag.try_emplace(std::string(track.genre_tag), tags_.size());
    if (is_new) tags_.push_back(tag->first);
    // A track from a library of format 1 has no fingerprint until it is scanned.
    const auto stand_in = static_cast<std::int64_t>(hashed({}, track.id));
    entries_.push_back({.id = track.id,
                        .recording = track.fingerprint != 0 ? track.fingerprint : stand_in,
                        .names = names,
                        .tag = tag->second});
  });
  find_vague_names();
  std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::pair(entry.recording, entry.id); });
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    entries_[i].names = without_vague(entries_[i].names);
    entries_[i].is_copy = i > 0 && entries_[i].recording == entries_[i - 1].recording;
  }
}

void Roster::find_vague_names() {
  const auto largest_artist = std::max(least_vague_artist, entries_.size() / 2);
  std::unordered_map<Hash, std::size_t> tracks;
  for (const auto& entry : entries_) {
    const auto& names = entry.names;
    if (names.artist != 0 && ++tracks[names.artist] > largest_artist) vague_.insert(names.artist);
    if (names.album != 0 && ++tracks[names.album] > largest_album) vague_.insert(names.album);
  }
}

Names Roster::without_vague(Names names) const {
  if (vague_.contains(names.artist)) names.artist = 0;
  if (vague_.contains(names.album)) names.album = 0;
  return names;
}

Names Roster::names_of(const Track& track) const {
  return without_vague(names_in(track.artist, track.album, track.path));
}

}  // namespace earmark::yours
