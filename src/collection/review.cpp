#include "earmark/review.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "collection/answerer.hpp"
#include "collection/paths.hpp"
#include "earmark/error.hpp"
#include "earmark/scan.hpp"
#include "earmark/text.hpp"
#include "features/signature.hpp"
#include "yours/doubts.hpp"
#include "yours/questions.hpp"
#include "yours/standing.hpp"

namespace earmark {
namespace {

using yours::Hash;
using yours::Roster;

void sort_by_place(std::vector<Track>& tracks) {
  std::ranges::sort(tracks, {}, [](const Track& track) { return std::tie(track.path, track.start); });
}

}  // namespace

std::string to_json(const Doubt& doubt) {
  constexpr int digits = 3;
  std::vector<std::string> paths;
  for (const auto& track : doubt.tracks) paths.push_back(json_string(name_of(track)));
  const auto first = doubt.tracks.empty() ? Track() : doubt.tracks.front();
  return fmt::format(
      R"({{"artist": {}, "album": {}, "tag": {}, "guess": {}, "confidence": {}, "probability": {}, "paths": [{}]}})",
      json_string(first.artist), json_string(first.album), json_string(doubt.tag),
      json_string(doubt.guess.label), decimal(doubt.guess.confidence, digits),
      decimal(doubt.probability, digits), fmt::join(paths, ", "));
}

struct Review::Parts {
  Parts(Settings given, const std::vector<Model>& own_models)
      : settings(std::move(given)), answerer(audio_models(own_models), settings) {}

  /// Up to date with the word and the library.
  yours::Learner& learner() {
    answerer.catch_up();
    auto& learner = dynamic_cast<yours::Learner&>(*answerer.guesser());
    learner.learn(*answerer.word());
    return learner;
  }

  bool is_wanted(const std::string& path) const {
    return !excludes.match(path) && collection::is_there(path);
  }

  /// Those that are ok and wanted, in order, without their answers.
  std::vector<Track> tracks(library::Library& library, std::span<const TrackId> ids) const {
    std::vector<Track> found;
    for (auto& analysed : library.tracks(ids, {})) {
      auto& track = analysed.track;
      if (track.status == Status::ok && is_wanted(track.path)) found.push_back(std::move(track));
    }
    sort_by_place(found);
    return found;
  }

  /// What an answer for the whole album covers, for each of these rows of the pool.
  std::vector<std::vector<TrackId>> albums_at(const Indices& rows, const yours::Pool& pool,
                                              yours::Learner& learner) const {
    std::unordered_map<Hash, std::vector<TrackId>> unanswered;  // by album
    for (const Index row : rows) unanswered[pool.tracks[row]->names.album] = {};
    unanswered.erase(0);
    for (const auto& track : learner.roster().entries()) {
      const auto album = unanswered.find(track.names.album);
      if (album != unanswered.end() && !is_answered(track, learner.store()))
        album->second.push_back(track.id);
    }

    std::vector<std::vector<TrackId>> albums;
    for (const Index row : rows) {
      const auto& asked = *pool.tracks[row];
      auto& ids = albums.emplace_back();
      if (asked.names.album == 0) ids.push_back(asked.id);
      for (const auto& track : tracks(learner.library(), unanswered[asked.names.album]))
        ids.push_back(track.id);
    }
    return albums;
  }

  std::vector<Question> questions_at(const Indices& rows, const yours::Pool& pool,
                                     yours::Learner& learner) const {
    std::vector<Question> questions;
    std::vector<collection::Analysed> asked;
    auto albums = albums_at(rows, pool, learner);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Index row = rows[i];
      auto analysed = learner.library().track(pool.tracks[row]->id, answerer.sets());
      if (!analysed) continue;  // another program has just taken it out
      asked.push_back(std::move(*analysed));
      questions.push_back({.guesses = guesses_for(pool, row, learner), .album = std::move(albums[i])});
    }
    answerer.answer(asked);
    for (std::size_t i = 0; i < asked.size(); ++i) questions[i].track = std::move(asked[i].track);
    return questions;
  }

  Settings settings;
  collection::Excludes excludes{settings};
  collection::Answerer answerer;

  std::vector<yours::Suspect> suspects;
  std::size_t generation_of_suspects = 0;
};

Review::Review(Settings settings, const std::vector<Model>& own_models)
    : parts_(std::make_unique<Parts>(std::move(settings), own_models)) {}

Review::Review(Review&&) noexcept = default;
Review& Review::operator=(Review&&) noexcept = default;
Review::~Review() = default;

const std::vector<Model>& Review::models() const { return parts_->answerer.models(); }

std::vector<Question> Review::questions(std::size_t count, std::span<const TrackId> skipped) {
  if (count > most_questions)
    throw Error(fmt::format("at most {} questions are chosen at once", most_questions));
  auto& learner = parts_->learner();
  const std::unordered_set<TrackId> skipped_ids(skipped.begin(), skipped.end());
  std::unordered_set<Hash> left_out;  // albums, and recordings for their copies
  for (const auto& track : learner.roster().entries()) {
    if (skipped_ids.empty() || !skipped_ids.contains(track.id)) continue;
    left_out.insert({track.album_or_self(), static_cast<Hash>(track.recording)});
  }
  const auto may_ask = [&](const Roster::Entry& track) {
    if (left_out.contains(track.album_or_self()) || left_out.contains(track.recording)) return false;
    return parts_->is_wanted(learner.library().file_of(track.id).real_path);
  };
  const auto pool = pool_of(learner, candidates(learner, count, may_ask));
  return parts_->questions_at(most_useful(pool, learner, count), pool, learner);
}

std::optional<Question> Review::question(TrackId track) {
  auto& learner = parts_->learner();
  const auto& entries = learner.roster().entries();
  const auto entry = std::ranges::find(entries, track, &Roster::Entry::id);
  if (entry == entries.end() || is_answered(*entry, learner.store())) return {};
  const auto pool = pool_of(learner, {&*entry});
  if (!pool.sounds.is_heard(0)) return {};
  auto questions = parts_->questions_at({0}, pool, learner);
  if (questions.empty()) return {};
  return std::move(questions.front());
}

Standing Review::standing() { return standing_of(parts_->learner()); }

std::vector<Doubt> Review::doubts() {
  auto& learner = parts_->learner();
  if (parts_->generation_of_suspects != learner.generation()) {
    parts_->suspects = yours::suspects(learner);
    parts_->generation_of_suspects = learner.generation();
  }
  std::vector<Doubt> doubts;
  for (const auto& suspect : parts_->suspects) {
    auto tracks = parts_->tracks(learner.library(), suspect.ids);
    if (tracks.empty()) continue;
    doubts.push_back({.tracks = std::move(tracks),
                      .tag = suspect.tag,
                      .guess = suspect.guess,
                      .probability = suspect.probability});
  }
  return doubts;
}

std::vector<Precedent> Review::precedents(TrackId track, std::size_t count) {
  auto& learner = parts_->learner();
  auto& library = learner.library();
  const auto own = library.track(track, parts_->answerer.sets());
  if (!own || collection::sound_of(*own).empty() || learner.examples().empty()) return {};
  const Vector signature = features::signature(collection::sound_of(*own));

  std::map<TrackId, const yours::Example*> examples;  // as the library holds them, which is quicker to read
  for (const auto& example : learner.examples()) {
    const bool is_itself = example.track->recording == library::fingerprint_of(*own);
    if (!is_itself && !example.evidence->is.empty()) examples.emplace(example.track->id, &example);
  }
  std::vector<std::pair<float, TrackId>> distances;
  library.reading([&] {
    for (const auto& [id, example] : examples) {
      const auto values = learner.reader().features_of(id);
      if (!values.empty()) distances.emplace_back(1 - signature.dot(features::signature(values)), id);
    }
  });
  std::ranges::sort(distances);

  std::vector<Precedent> precedents;
  for (const auto& [distance, id] : distances) {
    if (precedents.size() == count) break;
    auto analysed = library.track(id, {});
    if (!analysed) continue;
    const auto& example = *examples.at(id);
    precedents.push_back({.track = std::move(analysed->track),
                          .label = learner.store().genres()[example.evidence->is.front()],
                          .from_tag = example.is_tag(),
                          .distance = std::max(distance, 0.f)});
  }
  return precedents;
}

}  // namespace earmark
