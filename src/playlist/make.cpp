#include "earmark/playlist.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/random.hpp"
#include "collection/collection.hpp"
#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "features/signature.hpp"
#include "playlist/choose.hpp"
#include "playlist/filter.hpp"
#include "playlist/naming.hpp"

namespace earmark {
namespace {

using collection::Label;
using playlist::Candidate;

constexpr std::size_t usual_count = 25, usual_count_of_several = 100, fewest_of_several = 10;

/// The tracks that pass a request, from which lists are drawn.
class Pool {
 public:
  Pool(const PlaylistRequest& request, const Settings& settings)
      : request_(request),
        settings_(settings),
        models_(collection::audio_models(request.models)),
        filter_(request, models_) {
    if (!(request.seconds >= 0)) throw Error("a duration cannot be negative");
    if (!request.root.empty() && !std::filesystem::is_directory(request.root))
      throw Error(request.root.native() + ": not a folder");
    if (!request.root.empty()) root_ = std::filesystem::canonical(request.root);
    for (const auto& artist : request.not_artists) not_artists_.insert(key_of(artist));
    if (request.like.empty()) return;
    queries_ = collection::hear(request.like, settings, result.failures);
    for (const auto& query : queries_) seeds_.push_back(features::signature(query.values));
  }

  const std::vector<Model>& models() const { return models_; }

  /// The candidates for each of the labels or, with no labels, for the one list.
  std::vector<std::vector<Candidate>> gather(const std::vector<Label>& labels) {
    std::vector<std::vector<Candidate>> lists(std::max<std::size_t>(labels.size(), 1));
    const bool at_random = request_.seed || (labels.empty() && !filter_.wants_labels());
    Random random(request_.seed.value_or(0));
    std::size_t stored = 0;
    const bool needs_models = !labels.empty() || !filter_.is_empty();
    collection::read(needs_models ? models_ : std::vector<Model>(), settings_, [&](collection::Heard& heard) {
      if (heard.status != Status::ok) return;
      ++stored;
      const auto fit = filter_.score(heard.predictions);
      if (!fit || !collection::is_within(heard.song.path, root_)) return;
      if (!not_artists_.empty() && not_artists_.contains(key_of(heard.song.artist))) return;
      const Index track = add(heard);
      for (std::size_t i = 0; i < lists.size(); ++i) {
        const auto score = labels.empty() ? 1.f : filter_.score(labels[i], heard.predictions);
        if (score) lists[i].push_back(candidate(track, at_random ? random.uniform() : 1 - *fit * *score));
      }
    });
    if (stored == 0) collection::throw_empty(settings_);
    return lists;
  }

  Indices choose(std::vector<Candidate> candidates, playlist::Limits limits) {
    return playlist::choose(tracks_, std::move(candidates), limits,
                            features::duplicate_distance(features::Medium::audio),
                            [&](Index track) { return is_playable(songs_[track]); });
  }

  Playlist draw(std::vector<Candidate> candidates, std::size_t usual) {
    const playlist::Limits limits{request_.count == 0 && request_.seconds == 0 ? usual : request_.count,
                                  request_.seconds};
    Playlist list;
    for (const Index track : playlist::in_flowing_order(tracks_, choose(std::move(candidates), limits))) {
      list.songs.push_back(songs_[track]);
      const auto naming = playlist::naming_of(songs_[track], request_);
      if (!naming.note.empty()) note(songs_[track].path, naming.note);
    }
    return list;
  }

  Playlists result;

 private:
  static std::string key_of(const std::string& artist) {
    const auto key = artist_key(artist);
    return key.empty() ? folded(artist) : key;
  }

  Index add(collection::Heard& heard) {
    const auto [spelling, is_new] = artist_by_spelling_.try_emplace(heard.song.artist, -1);
    if (const auto key = is_new ? artist_key(heard.song.artist) : ""; !key.empty())
      spelling->second = artist_by_key_.try_emplace(key, artist_by_key_.size()).first->second;
    tracks_.push_back({features::signature(heard.values), spelling->second, heard.song.seconds});
    songs_.push_back(std::move(heard.song));
    return std::ssize(tracks_) - 1;
  }

  /// With seeds, they come first in the order given, and then what is nearest to them.
  Candidate candidate(Index track, float cost) const {
    if (seeds_.empty()) return {track, cost};
    const auto seed = std::ranges::find(queries_, songs_[track].path, &collection::Query::real_path);
    if (seed != queries_.end())
      return {track, static_cast<float>(seed - queries_.end()), std::size_t(seed - queries_.begin())};
    const auto [nearest, distance] = playlist::nearest(seeds_, tracks_[track].signature);
    return {track, request_.seed ? distance * (1 + cost) : distance, nearest};
  }

  bool is_playable(const Song& song) {
    if (excludes_.match(song.path) || !collection::is_there(song.path)) return false;
    const auto naming = playlist::naming_of(song, request_);
    if (!naming.possible) note(song.path, naming.note);
    return naming.possible;
  }

  void note(const std::string& path, std::string_view what) {
    if (noted_.insert(path).second) result.notes.push_back(fmt::format("{}: {}", path, what));
  }

  const PlaylistRequest& request_;
  const Settings& settings_;
  const collection::Excludes excludes_{settings_};
  std::vector<Model> models_;
  collection::Filter filter_;
  std::string root_;
  std::set<std::string> not_artists_, noted_;
  std::vector<collection::Query> queries_;
  std::vector<Vector> seeds_;
  std::unordered_map<std::string, int> artist_by_spelling_, artist_by_key_;
  std::vector<Song> songs_;
  std::vector<playlist::Track> tracks_;
};

}  // namespace

Playlists make_playlist(const PlaylistRequest& request, const Settings& settings) {
  Pool pool(request, settings);
  auto list = pool.draw(std::move(pool.gather({})[0]), usual_count);
  if (list.songs.empty())
    throw Error("no track in the library matches; --min-score also takes labels that are less sure");
  if (request.seconds == 0 && list.songs.size() < request.count)
    pool.result.notes.push_back(
        fmt::format("Only {} of the {} tracks asked for were found.", list.songs.size(), request.count));
  pool.result.lists.push_back(std::move(list));
  return std::move(pool.result);
}

Playlists make_playlist_for_each_label(const PlaylistRequest& request, const Settings& settings) {
  Pool pool(request, settings);
  const auto& models = pool.models();
  std::vector<Label> labels;
  std::vector<std::string> names;
  for (std::size_t model = 0; model < models.size(); ++model) {
    for (std::size_t i = 0; i < models[model].labels().size(); ++i) {
      const auto& name = labels.emplace_back(models, model, i).name();
      const bool plain = model <= collection::mood_model && std::ranges::count(names, name) == 0;
      names.push_back(plain ? name : models[model].name() + " - " + name);
    }
  }
  auto candidates = pool.gather(labels);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (pool.choose(candidates[i], {fewest_of_several}).size() < fewest_of_several) continue;
    auto list = pool.draw(std::move(candidates[i]), usual_count_of_several);
    list.name = names[i];
    if (!list.songs.empty()) pool.result.lists.push_back(std::move(list));
  }
  if (pool.result.lists.empty())
    pool.result.notes.push_back(fmt::format("No genre or mood has {} tracks yet.", fewest_of_several));
  return std::move(pool.result);
}

}  // namespace earmark
