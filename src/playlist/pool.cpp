#include "playlist/pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "base/chunks.hpp"
#include "base/parallel.hpp"
#include "collection/agreement.hpp"
#include "earmark/error.hpp"
#include "earmark/scan.hpp"
#include "earmark/text.hpp"
#include "features/signature.hpp"
#include "library/analyse.hpp"
#include "neighbours/nearest.hpp"
#include "os/folders.hpp"
#include "playlist/crate.hpp"
#include "playlist/naming.hpp"

namespace earmark::playlist {
namespace {

using collection::Analysed;
using collection::Answerer;
using collection::sound_of;

/// What a random draw weighs in a set, beside the steps.
constexpr float weight_of_chance = 0.2f;

/// For one thread at a time: enough to predict as a matrix, and few enough to stay in its cache.
constexpr std::size_t tracks_in_part = 96;

/// The models that a request's labels come from, or must agree with.
std::vector<Model> models_of_labels(const PlaylistRequest& request, bool wants_moods) {
  std::set<std::string> names = {"genre"};
  for (const auto& model : request.models) names.insert(model.name());
  if (!request.styles.empty()) names.insert("style");
  if (wants_moods) names.insert("mood");
  return collection::models_needed_for(names, audio_models(request.models));
}

/// All of them, with those first that a pass over the library may need, so that labels have one place in
/// both.
std::vector<Model> models_for(const PlaylistRequest& request) {
  auto models = audio_models(request.models);
  const auto first = models_of_labels(request, true);
  std::stable_partition(models.begin(), models.end(), [&](const Model& model) {
    return std::ranges::count(first, model.name(), &Model::name) > 0;
  });
  return models;
}

float duplicate_distance() { return features::duplicate_distance(features::Medium::audio); }

std::string key_of(const std::string& artist) {
  const auto key = artist_key(artist);
  return key.empty() ? folded(artist) : key;
}

}  // namespace

Pool::Pool(const PlaylistRequest& request, const Settings& settings, Playlists& result)
    : request_(request),
      settings_(settings),
      result_(result),
      answerer_(models_for(request), settings, Answerer::Genre::yours),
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
  if (!request_.like.empty()) {
    const auto files = library::files_named(request_.like, answerer_.sets());
    seeds_ = collection::hear(files, library_, answerer_, settings_, result_.failures);
  }

  // Offers a track to each list whose label it has. `rate` is told how well it fits, from 0 to 1.
  std::vector<Candidates> lists(std::max<std::size_t>(labels.size(), 1));
  const auto offer = [&](const Analysed& analysed, float fit, const auto& rate) {
    const auto& answers = analysed.track.predictions;
    const Index item = add(analysed);
    for (std::size_t i = 0; i < lists.size(); ++i) {
      const auto score = labels.empty() ? 1.f : filter_.score(labels[i], answers);
      if (score) lists[i].push_back(rate(item, analysed, fit * *score));
    }
    return item;
  };

  // Seeds come first, in the order given, and then what is nearest to them.
  std::vector<Vector> signatures;
  for (std::size_t i = 0; i < seeds_.size(); ++i) {
    const auto& seed = seeds_[i].analysed;
    signatures.push_back(features::signature(sound_of(seed)));
    auto objection = objection_to(seed.track);
    if (!filter_.score(seed.track.predictions)) objection = "it does not have the labels asked for";
    if (!seed.track.music) objection = "it is not music";
    if (!filter_.has_measures(seed.track)) objection = "it does not have the tempo, key or energy asked for";
    if (!objection.empty()) {
      note(seed.track, fmt::format("a seed, but not listed itself, as {}", objection));
      continue;
    }
    const float cost = static_cast<float>(i) - static_cast<float>(seeds_.size());
    const auto rate = [&](Index item, const Analysed&, float) {
      return Candidate{.track = item, .cost = cost, .seed = i};
    };
    if (!excludes_.match(seed.track.path) && can_name(seed.track)) keep(offer(seed, 1, rate), seed);
  }

  const bool is_ranked =
      !labels.empty() || (leaves_labels_to_sieve() ? !request_.styles.empty() : filter_.wants_labels());
  const bool at_random = request_.seed || !is_ranked;
  Random random(request_.seed.value_or(0));
  const auto rate = [&](Index item, const Analysed& analysed, float fit) -> Candidate {
    const float cost = at_random ? random.uniform() : 1 - fit;
    if (seeds_.empty())
      return {.track = item, .cost = at_random && is_set() ? weight_of_chance * cost : cost};
    const auto [seed, distance] = neighbours::nearest(signatures, features::signature(sound_of(analysed)));
    return {.track = item, .cost = request_.seed ? distance * (1 + cost) : distance, .seed = seed};
  };
  if (request_.has_crate()) {
    read_crate([&](const Analysed& analysed, float fit) { keep(offer(analysed, fit, rate), analysed); });
  } else {
    read_library(!labels.empty(), [&](const Analysed& analysed, float fit) { offer(analysed, fit, rate); });
  }
  return lists;
}

void Pool::read_library(bool for_each_label, const Take& take) {
  // Every answer that can wait for the sieve does so, which spares most tracks that work.
  const bool is_lazy = !for_each_label && leaves_labels_to_sieve();
  const PlaylistRequest styles_alone{.min_score = request_.min_score, .styles = request_.styles};
  const auto& asked = is_lazy ? styles_alone : request_;
  const bool wants_moods = for_each_label || !asked.moods.empty() || !asked.not_moods.empty();
  auto needed = models_of_labels(asked, wants_moods);
  // A tempo only lowers a style, which the sieve then finds.
  if (is_lazy) std::erase_if(needed, [](const Model& model) { return model.name() == "tempo"; });
  const bool needs_answers = for_each_label || (is_lazy ? !asked.styles.empty() : !filter_.is_empty());
  const auto answerer = needs_answers ? Answerer(needed, settings_, Answerer::Genre::yours) : Answerer({});
  const Filter filter(asked, answerer.models());

  const std::unordered_set among(request_.among.begin(), request_.among.end());
  std::size_t stored = 0;
  std::vector<std::size_t> answered(answerer.models().size());
  collection::read(library_, answerer, settings_, [&](const Analysed& analysed) {
    const auto& track = analysed.track;
    if (sound_of(analysed).empty()) return;
    ++stored;
    for (std::size_t i = 0; i < answered.size(); ++i) answered[i] += track.predictions[i].has_value();
    if (!among.empty() && !among.contains(track.id)) return;
    const auto fit = filter.score(track.predictions);
    if (fit && track.music && objection_to(track).empty() && !collection::is_among(track, seeds_))
      take(analysed, *fit);
  });
  if (stored == 0) collection::throw_empty(settings_);
  check_models_answered(answerer.models(), answered);
}

void Pool::read_crate(const Take& take) {
  const bool keeps_all = !has_limit() && !filter_.wants_labels() && !filter_.wants_measures();
  const auto crate = hear_crate(request_, library_, answerer_, settings_);
  std::size_t left_out = 0;
  for (const auto& analysed : crate) {
    const auto& track = analysed.track;
    if (track.status == Status::error) {
      const auto* fate = keeps_all ? "; it stays, at the end of the list" : "";
      result_.failures.push_back(fmt::format("{}: {}{}", name_of(track), cause_of(track), fate));
    }
    if (collection::is_among(track, seeds_) || !can_name(track)) continue;
    const auto fit = filter_.score(track.predictions);
    const bool is_heard = !sound_of(analysed).empty();
    const bool is_wanted =
        fit && objection_to(track).empty() && filter_.has_measures(track) && !excludes_.match(track.path);
    if (is_wanted && is_heard) {
      take(analysed, *fit);
    } else if (keeps_all && (is_wanted || !track.path.starts_with('/'))) {
      unheard_.push_back(track);
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) {
    result_.notes.push_back(
        fmt::format("Left out {} of the crate's {} tracks, as asked.", left_out, crate.size()));
  }
}

std::string_view Pool::objection_to(const Track& track) const {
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
  sounds_.push_back({.artist = spelling->second, .seconds = track.seconds});
  ids_.push_back(track.id);
  is_sifted_.push_back(false);
  return std::ssize(sounds_) - 1;
}

void Pool::check_models_answered(const std::vector<Model>& asked,
                                 std::span<const std::size_t> answered) const {
  for (std::size_t i = 0; i < answered.size(); ++i) {
    if (answered[i] > 0 || std::ranges::count(request_.models, asked[i].name(), &Model::name) == 0) continue;
    throw Error(fmt::format("no track has the {} features of the model \"{}\"; scan with that model first",
                            asked[i].features(), asked[i].name()));
  }
}

void Pool::keep(Index item, const Analysed& analysed) {
  is_sifted_[item] = true;
  sounds_[item].signature = features::signature(sound_of(analysed));
  sounds_[item].mixing = mixing_of(analysed.track);
  tracks_[item] = analysed.track;
}

Indices Pool::choose(Candidates candidates, Limits limits) {
  return playlist::choose(sounds_, std::move(candidates), limits, duplicate_distance(),
                          [&](const Indices& items) { return sift(items); });
}

Indices Pool::pick(Candidates candidates, std::size_t usual_count) {
  const bool takes_all = request_.has_crate() && !has_limit();
  const Limits limits{.count = has_limit() ? request_.count : usual_count, .seconds = request_.seconds};
  const auto count = takes_all ? candidates.size() : expected_count(sounds_, candidates, limits);
  if (is_set() && count > largest_set) {
    throw Error(
        fmt::format("a set that is mixed or has an arc holds at most {} tracks, not {}", largest_set, count));
  }
  if (takes_all) return tracks_of(candidates);
  if (!is_set()) return choose(std::move(candidates), limits);
  return find_set(sounds_, std::move(candidates), limits, shape(), duplicate_distance(),
                  [&](const Indices& items) { return sift(items); });
}

Playlist Pool::draw(Candidates candidates, std::size_t usual_count) {
  const bool has_seed = !candidates.empty() && candidates[0].cost < 0;
  auto items = pick(std::move(candidates), usual_count);
  items = is_set() ? in_set_order(sounds_, items, shape(), has_seed) : in_flowing_order(sounds_, items);
  Playlist list;
  for (const Index item : items) list.songs.push_back(tracks_.at(item));
  list.songs.insert(list.songs.end(), unheard_.begin(), unheard_.end());
  return list;
}

Indices Pool::sift(const Indices& items) {
  load(items);
  auto passed = items;
  std::erase_if(passed, [&](Index item) { return !tracks_.contains(item); });
  return passed;
}

/// Works out all the answers of those that are new to the sieve, and keeps the ones that suit. While one
/// thread reads the library, the others answer.
void Pool::load(Indices items) {
  std::erase_if(items, [&](Index item) { return is_sifted_[item]; });
  for (const Index item : items) is_sifted_[item] = true;
  std::ranges::sort(items);  // which is the library's order

  struct Part {
    Indices items;
    std::vector<Analysed> tracks;
  };
  const auto chunks = chunks_of(std::span(items), tracks_in_part);
  std::vector<Part> parts(chunks.size());
  std::mutex reading;
  parallel_with_progress(parts.size(), "Choosing tracks", settings_, [&](std::size_t i) {
    auto& part = parts[i];
    std::unique_lock lock(reading);
    library_.reading([&] {
      for (const Index item : chunks[i]) {
        auto stored = library_.track(ids_[item], answerer_.sets());
        if (!stored || sound_of(*stored).empty() || excludes_.match(stored->track.path)) continue;
        part.items.push_back(item);
        part.tracks.push_back(std::move(*stored));
      }
    });
    lock.unlock();
    answerer_.answer(part.tracks);
  });
  for (const auto& part : parts) {
    for (std::size_t i = 0; i < part.tracks.size(); ++i) {
      if (suits(part.tracks[i].track)) keep(part.items[i], part.tracks[i]);
    }
  }
}

bool Pool::suits(const Track& track) {
  if (!track.music || !filter_.score(track.predictions)) return false;
  if (!filter_.has_measures(track) || (request_.mix && !mixing_of(track).bpm)) {
    if (track.predictions.find("tempo") == nullptr) ++unmeasured_;
    return false;
  }
  return collection::is_there(track.path) && can_name(track);
}

bool Pool::can_name(const Track& track) {
  const auto naming = naming_of(track, request_);
  if (!naming.possible) note(track, naming.note);
  return naming.possible;
}

void Pool::note(const Track& track, std::string_view what) {
  const auto name = name_of(track);
  if (noted_.insert(name).second) result_.notes.push_back(fmt::format("{}: {}", name, what));
}

}  // namespace earmark::playlist
