#include "earmark/catalogue.hpp"

#include "earmark/error.hpp"
#include "features/musicnn.hpp"
#include "library/library.hpp"

namespace earmark {
namespace {

/// What StoredTrack::stamp holds.
struct Identity {
  std::int64_t features_version, whole, fingerprint;
  library::Stamp stamp;
};

}  // namespace

void find_music(const std::filesystem::path& path, const Settings& settings,
                const std::function<void(const std::string&)>& take) {
  library::walk(path, settings, [&](const library::File& file) {
    take(file.real_path.empty() ? std::filesystem::absolute(file.path).string() : file.real_path);
  });
}

std::vector<StoredTrack> stored_tracks(const Settings& settings) {
  std::vector<StoredTrack> tracks;
  library::Library(settings).for_each(features::musicnn, [&](const library::Library::Entry& entry) {
    using Text = std::string;
    const Identity identity{features::musicnn.version, entry.whole, entry.fingerprint, entry.stamp};
    tracks.push_back({Text(entry.path),
                      entry.status,
                      Text(entry.message),
                      entry.seconds,
                      Text(entry.artist),
                      Text(entry.title),
                      Text(entry.album),
                      Text(entry.genre),
                      Text(reinterpret_cast<const char*>(&identity), sizeof identity),
                      {entry.values.begin(), entry.values.end()}});
  });
  return tracks;
}

void store_tracks(const std::vector<StoredTrack>& tracks, const Settings& settings) {
  const auto* set = &features::musicnn;
  std::optional<library::Library> libraries[2];  // for excerpts, and for whole tracks
  for (const auto& track : tracks) {
    Identity identity{};
    track.stamp.copy(reinterpret_cast<char*>(&identity), sizeof identity);
    if (track.stamp.size() != sizeof identity || identity.features_version != set->version ||
        std::ssize(track.features) != (track.status == Status::ok ? set->columns : 0)) {
      throw Error(track.path + ": its features are damaged, or from another version of Earmark");
    }
    auto& library = libraries[identity.whole != 0];
    if (!library) library.emplace(Settings{.library = settings.library, .whole = identity.whole != 0});
    library->store({.real_path = track.path, .stamp = identity.stamp}, {&set, 1},
                   {{{track.status, track.message, track.seconds, track.features}},
                    {track.artist, track.title, track.album, track.genre},
                    identity.fingerprint});
  }
}

}  // namespace earmark
