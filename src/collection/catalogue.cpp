#include "earmark/catalogue.hpp"

#include <cstring>

#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "features/groove.hpp"
#include "features/musicnn.hpp"
#include "library/library.hpp"

namespace earmark {
namespace {

using library::Analysed;

constexpr const features::FeatureSet* sets[] = {&features::musicnn, &features::groove};

/// What StoredTrack::stamp holds, followed by its texts. Parquet files keep these bytes, so the layout is
/// fixed.
struct Identity {
  std::int64_t features_version = 0;
  std::int64_t whole = 0;
  std::int64_t bytes = 0;  ///< the fingerprint of library format 1, if `recording` is 0
  os::Stamp stamp;

  // A stamp from library format 1 ends here.
  std::int64_t recording = 0;
  std::int64_t sheet_digest = 0;
  std::int64_t number = 0;
  double start = 0;
  double end = 0;
};

Identity identity_of(const StoredTrack& track) {
  Identity identity;
  const auto size = track.stamp.copy(reinterpret_cast<char*>(&identity), sizeof identity);
  const bool is_whole = size == sizeof identity || size == offsetof(Identity, recording);
  const auto columns = track.status == Status::ok ? features::musicnn.columns : 0;
  const bool groove_fits = track.groove.empty() || std::ssize(track.groove) == features::groove.columns;
  if (!is_whole || !groove_fits || identity.features_version != features::musicnn.version ||
      std::ssize(track.features) != columns) {
    throw Error(track.path + ": its features are damaged, or from another version of Earmark");
  }
  return identity;
}

/// The texts that follow an Identity, with NULs between. The tags are there only if they have been read.
enum Text : std::uint8_t { sheet_text, bpm_text, key_text, text_count };

std::vector<std::string> texts_of(const StoredTrack& track) {
  return split(track.stamp.substr(std::min(sizeof(Identity), track.stamp.size())), '\0');
}

features::Analysis analysis_of(const StoredTrack& track, const std::vector<float>& values) {
  return {.status = track.status, .message = track.message, .seconds = track.seconds, .dense = values};
}

/// Without its groove features, a track is heard again at the next scan.
library::Library::Fresh analyses_in(const StoredTrack& track) {
  if (track.status == Status::ok && track.groove.empty()) return {0};
  return {0, 1};
}

Analysed analysed_of(const StoredTrack& track) {
  const auto identity = identity_of(track);
  auto texts = texts_of(track);
  texts.resize(text_count);
  return {.track = {.artist = track.artist,
                    .title = track.title,
                    .album = track.album,
                    .genre_tag = track.genre,
                    .bpm_tag = texts[bpm_text],
                    .key_tag = texts[key_text],
                    .number = static_cast<int>(identity.number),
                    .start = identity.start,
                    .cue_sheet = texts[sheet_text],
                    .recording = identity.recording},
          .end = identity.end,
          .analyses = {analysis_of(track, track.features), analysis_of(track, track.groove)}};
}

}  // namespace

void find_music(const std::filesystem::path& path, const Settings& settings,
                const std::function<void(const std::string&)>& take) {
  library::walk(path, settings, [&](const library::File& file) {
    take(file.real_path.empty() ? std::filesystem::absolute(file.path).string() : file.real_path);
  });
}

std::vector<StoredTrack> stored_tracks(const Settings& settings) {
  std::vector<StoredTrack> tracks;
  library::Library library(settings);
  library.for_each(sets, [&](Analysed& analysed) {
    if (!analysed.analyses[0]) return;
    const auto& track = analysed.track;
    const auto file = library.file_of(track.id);
    const Identity identity{.features_version = features::musicnn.version,
                            .whole = analysed.is_whole,
                            .bytes = file.released_fingerprint.value_or(0),
                            .stamp = file.stamp,
                            .recording = track.recording,
                            .sheet_digest = file.sheet_digest,
                            .number = track.number,
                            .start = track.start,
                            .end = analysed.end};
    auto texts = track.cue_sheet;
    if (file.has_all_tags) texts += '\0' + track.bpm_tag + '\0' + track.key_tag;
    tracks.push_back({.path = track.path,
                      .status = track.status,
                      .message = track.message,
                      .seconds = track.seconds,
                      .artist = track.artist,
                      .title = track.title,
                      .album = track.album,
                      .genre = track.genre_tag,
                      .stamp = std::string(reinterpret_cast<const char*>(&identity), sizeof identity) + texts,
                      .features = std::move(analysed.analyses[0]->dense)});
    if (analysed.analyses[1]) tracks.back().groove = std::move(analysed.analyses[1]->dense);
  });
  return tracks;
}

void store_tracks(const std::vector<StoredTrack>& tracks, const Settings& settings) {
  std::optional<library::Library> libraries[2];  // for excerpts, and for whole tracks
  for (auto next = tracks.begin(); next != tracks.end();) {
    const auto& first = *next;
    const auto identity = identity_of(first);
    std::vector<Analysed> of_file;
    std::vector<library::Library::Fresh> fresh;
    do {
      fresh.push_back(analyses_in(*next));
      of_file.push_back(analysed_of(*next++));
    } while (identity.number != 0 && next != tracks.end() && next->path == first.path);

    library::Arrival file{.real_path = first.path,
                          .stamp = identity.stamp,
                          .sheet_digest = identity.sheet_digest,
                          .is_shared = identity.recording != 0 && first.status != Status::error,
                          .has_all_tags = texts_of(first).size() > bpm_text};
    if (identity.recording == 0) file.released_fingerprint = identity.bytes;
    const bool whole = identity.whole != 0;
    auto& library = libraries[whole];
    if (!library) library.emplace(Settings{.library = settings.library, .whole = whole});
    library->store(file, of_file, sets, fresh, library::Listing::listed);
  }
}

}  // namespace earmark
