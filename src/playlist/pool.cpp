#include "playlist/pool.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "earmark/error.hpp"
#include "earmark/scan.hpp"
#include "earmark/text.hpp"
#include "features/signature.hpp"
#include "library/analyse.hpp"
#include "neighbours/nearest.hpp"
#include "os/folders.hpp"
#include "playlist/naming.hpp"

namespace earmark::playlist {
namespace {

using collection::Analysed;
using collection::sound_of;

std::string key_of(const std::string& artist) {
  const auto key = artist_key(artist);
  return key.empty() ? folded(artist) : key;
}

}  // namespace

Pool::Pool(const PlaylistRequest& request, const Settings& settings, Playlists& result)
    : request_(request),
      settings_(settings),
      result_(result),
      answerer_(audio_models(request.models), settings, collection::Answerer::Genre::yours),
      filter_(request, models()),
      library_(settings) {
  if (!(request.seconds >= 0)) throw Error("a duration cannot be negative");
  if (!request.root.empty()) {
    if (!std::filesystem::is_directory(request.root)) throw Error(request.root.native() + ": not a folder");
    root_ = os::real_path(request.root);
  }
  for (const auto& artist : request.not_artists) not_artists_.insert(key_of(artist));
}

std::vector<Candidates> Pool::gather(const std::vector<Label>& labels) {
  const bool needs_answers = !labels.empty() || !filter_.is_empty();
  const auto answerer = needs_answers ? answerer_ : collection::Answerer({});
  std::vector<collection::Seed> seeds;
  if (!request_.like.empty()) {
    const auto files = library::files_named(request_.like, answerer_.sets());
    seeds = collection::hear(files, library_, answerer_, settings_, result_.failures);
  }

  // Offers a track to each list whose label it has. `rate` is told how well it fits, from 0 to 1.
  std::vector<Candidates> lists(std::max<std::size_t>(labels.size(), 1));
  const auto offer = [&](const Analysed& analysed, const auto& rate) {
    const auto& answers = analysed.track.predictions;
    const float fit = filter_.score(answers).value();
    const Index item = add(analysed);
    for (std::size_t i = 0; i < lists.size(); ++i) {
      const auto score = labels.empty() ? 1.f : filter_.score(labels[i], answers);
      if (score) lists[i].push_back(rate(item, fit * *score));
    }
    return item;
  };

  // Seeds come first, in the order given, and then what is nearest to them.
  std::vector<Vector> signatures;
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    const auto& seed = seeds[i].analysed;
    signatures.push_back(features::signature(sound_of(seed)));
    if (const auto objection = objection_to(seed.track); !objection.empty()) {
      note(seed.track, fmt::format("a seed, but not listed itself, as {}", objection));
      continue;
    }
    const float cost = static_cast<float>(i) - static_cast<float>(seeds.size());
    const auto rate = [&](Index item, float) { return Candidate{.track = item, .cost = cost, .seed = i}; };
    tracks_[offer(seed, rate)] = seed.track;
  }

  const bool at_random = request_.seed || (labels.empty() && !filter_.wants_labels());
  Random random(request_.seed.value_or(0));
  const auto rate = [&](Index item, float fit) -> Candidate {
    const float cost = at_random ? random.uniform() : 1 - fit;
    if (seeds.empty()) return {.track = item, .cost = cost};
    const auto [seed, distance] = neighbours::nearest(signatures, sounds_[item].signature);
    return {.track = item, .cost = request_.seed ? distance * (1 + cost) : distance, .seed = seed};
  };
  std::size_t stored = 0;
  std::vector<std::size_t> answered(answerer.models().size());
  collection::read(library_, answerer, settings_, [&](const Analysed& analysed) {
    const auto& track = analysed.track;
    if (sound_of(analysed).empty()) return;
    ++stored;
    for (std::size_t i = 0; i < answered.size(); ++i) answered[i] += track.predictions[i].has_value();
    if (objection_to(track).empty() && !collection::is_among(track, seeds)) offer(analysed, rate);
  });
  if (stored == 0) collection::throw_empty(settings_);
  check_models_answered(answered);
  return lists;
}

std::string_view Pool::objection_to(const Track& track) const {
  if (!track.music) return "it is not music";
  if (!filter_.score(track.predictions)) return "it does not have the labels asked for";
  if (!collection::is_within(track.path, root_)) return "it is outside the music folder";
  if (!not_artists_.empty() && not_artists_.contains(key_of(track.artist))) return "its artist is left out";
  return {};
}

Index Pool::add(const Analysed& analysed) {
  const auto& track = analysed.track;
  const auto [spelling, is_new] = artist_by_spelling_.try_emplace(track.artist, -1);
  if (const auto key = is_new ? artist_key(track.artist) : ""; !key.empty()) {
    spelling->second = artist_by_key_.try_emplace(key, artist_by_key_.size()).first->second;
  }
  sounds_.push_back({.signature = features::signature(sound_of(analysed)),
                     .artist = spelling->second,
                     .seconds = track.seconds});
  ids_.push_back(track.id);
  return std::ssize(sounds_) - 1;
}

void Pool::check_models_answered(std::span<const std::size_t> answered) const {
  for (std::size_t i = 0; i < answered.size(); ++i) {
    if (answered[i] > 0) continue;
    throw Error(fmt::format("no track has the {} features of the model \"{}\"; scan with that model first",
                            models()[i].features(), models()[i].name()));
  }
}

Indices Pool::choose(Candidates candidates, Limits limits) {
  return playlist::choose(sounds_, std::move(candidates), limits,
                          features::duplicate_distance(features::Medium::audio),
                          [&](Index item) { return is_playable(item); });
}

Playlist Pool::draw(Candidates candidates, std::size_t usual_count) {
  const bool has_limit = request_.count > 0 || request_.seconds > 0;
  const Limits limits{.count = has_limit ? request_.count : usual_count, .seconds = request_.seconds};
  Playlist list;
  for (const Index item : in_flowing_order(sounds_, choose(std::move(candidates), limits))) {
    list.songs.push_back(tracks_.at(item));
  }
  return list;
}

bool Pool::is_playable(Index item) {
  if (!tracks_.contains(item)) {
    auto stored = library_.track(ids_[item], answerer_.sets());
    if (!stored) return false;
    answerer_.answer({&*stored, 1});
    tracks_[item] = std::move(stored->track);
  }
  const auto& track = tracks_[item];
  if (!track.music || excludes_.match(track.path) || !collection::is_there(track.path)) return false;
  const auto naming = naming_of(track, request_);
  if (!naming.possible) note(track, naming.note);
  return naming.possible;
}

void Pool::note(const Track& track, std::string_view what) {
  const auto name = name_of(track);
  if (noted_.insert(name).second) result_.notes.push_back(fmt::format("{}: {}", name, what));
}

}  // namespace earmark::playlist
