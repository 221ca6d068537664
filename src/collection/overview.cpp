#include "earmark/overview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/parallel.hpp"
#include "collection/jobs.hpp"
#include "collection/label.hpp"
#include "collection/models.hpp"
#include "collection/paths.hpp"
#include "earmark/error.hpp"
#include "earmark/examples.hpp"
#include "earmark/scan.hpp"
#include "features/signature.hpp"
#include "model/definition.hpp"
#include "neighbours/duplicates.hpp"
#include "neighbours/map.hpp"

namespace earmark {
namespace {

using collection::Label;

constexpr float unlikely = 0.1f;  // a tag disagrees if its family has less than this probability

/// Usual tags that name a genre in other words.
constexpr std::pair<std::string_view, std::string_view> other_names[] = {{"Rap", "Hip-Hop"},
                                                                         {"R&B", "Soul"},
                                                                         {"Motown", "Soul"},
                                                                         {"House", "Dance"},
                                                                         {"Techno", "Dance"},
                                                                         {"Trance", "Dance"},
                                                                         {"Electronica", "Electronic"},
                                                                         {"Alternative", "Rock"},
                                                                         {"Grunge", "Rock"},
                                                                         {"Baroque", "Classical"},
                                                                         {"Opera", "Classical"},
                                                                         {"Ska", "Reggae"},
                                                                         {"Salsa", "Latin"},
                                                                         {"Bluegrass", "Country"}};

/// Holds genre tags against the sound.
class TagJudge {
 public:
  explicit TagJudge(const std::vector<Model>& models) {
    const auto model = collection::place_of_model(models, "genre");
    const auto& genres = models[model].definition();
    for (Index i = 0; i < std::ssize(genres.labels); ++i) {
      by_key_.emplace(label_key(genres.labels[i]), Label(models, model, family_of(genres, i)));
    }
    for (const auto& [name, genre] : other_names) {
      const auto known = by_key_.find(label_key(genre));
      if (known != by_key_.end()) by_key_.emplace(label_key(name), known->second);
    }
  }

  /// True if the tag names genres that the model knows, and the track sounds like none of them.
  bool disagrees(const Track& track) {
    const auto& named = families_in(track.genre_tag);
    return !named.empty() && std::ranges::all_of(named, [&](const Label* family) {
      return family->score(track.predictions) < unlikely;
    });
  }

 private:
  /// By single words and pairs of them, so that "Jazz-Funk" names two and "East Coast Hip Hop" one.
  const std::vector<const Label*>& families_in(const std::string& tag) {
    const auto [found, is_new] = by_tag_.try_emplace(tag);
    std::string last;
    for (std::size_t at = 0, end = 0; is_new && at < tag.size(); at = end + 1) {
      end = std::min(tag.find_first_of(" -/,;", at), tag.size());
      const auto word = label_key(tag.substr(at, end - at));
      for (const auto& key : {word, last + word}) {
        if (by_key_.contains(key)) found->second.push_back(&by_key_.at(key));
      }
      last = word;
    }
    return found->second;
  }

  std::map<std::string, Label> by_key_;
  std::unordered_map<std::string, std::vector<const Label*>> by_tag_;
};

int place_of(const Guess& guess, const std::vector<std::string>& labels) {
  return static_cast<int>(std::ranges::find(labels, guess.label) - labels.begin());
}

std::vector<std::vector<std::size_t>> duplicates_among(const std::vector<Overview::Item>& items,
                                                       const MatrixView& signatures) {
  std::vector<double> seconds;
  for (const auto& item : items) seconds.push_back(item.song.seconds);
  const Indices firsts =
      neighbours::first_copies(signatures, seconds, features::duplicate_distance(features::Medium::audio));
  std::map<Index, std::vector<std::size_t>> by_first;
  for (Index i = 0; i < signatures.rows(); ++i) {
    if (firsts[i] != i) by_first.try_emplace(firsts[i], 1, firsts[i]).first->second.push_back(i);
  }
  std::vector<std::vector<std::size_t>> sets;
  for (auto& [first, set] : by_first) sets.push_back(std::move(set));
  return sets;
}

Overview::Failure failure_in(const collection::Analysed& analysed) {
  const auto& track = analysed.track;
  const bool lacks_notes = analysed.medium == features::Medium::midi && track.status == Status::too_short;
  return {.path = name_of(track),
          .status = track.status,
          .message = lacks_notes && track.message.empty() ? "it has too few notes" : cause_of(track)};
}

/// The page needs no scores, which would take more memory than all the rest.
Overview::Item item_of(Track track, const Overview& overview) {
  Overview::Item item;
  const auto* genre = track.predictions.find("genre");
  if (genre != nullptr && !genre->labels.empty()) {
    item.genre = place_of(genre->labels[0], overview.genres);
    item.confidence = genre->labels[0].confidence;
  }
  if (const auto* moods = track.predictions.find("mood")) {
    for (const auto& mood : moods->labels) item.moods.push_back(place_of(mood, overview.moods));
  }
  for (const auto& model : overview.numbers) {
    const auto* answer = track.predictions.find(model.name());
    item.numbers.push_back(answer != nullptr ? answer->number : std::nullopt);
  }
  track.predictions = {};
  item.song = std::move(track);
  return item;
}

}  // namespace

Overview overview(const Settings& settings, const std::vector<Model>& own_models) {
  for (const auto& model : own_models) {
    if (model.gives_number() || model.name() == "genre" || model.name() == "mood") continue;
    throw Error(fmt::format("the overview has no place for the labels of \"{}\"; name it genre or mood",
                            model.name()));
  }
  const collection::Answerer answerer(audio_models(own_models), settings, word::Genre::yours);
  const auto& models = answerer.models();
  Overview out{.genres = models[collection::place_of_model(models, "genre")].labels(),
               .moods = models[collection::place_of_model(models, "mood")].labels()};
  std::ranges::copy_if(models, std::back_inserter(out.numbers), &Model::gives_number);
  const collection::Excludes excludes(settings);
  TagJudge judge(models);
  std::vector<float> signatures;
  std::vector<Overview::Failure> midi_failures;
  library::Library library(settings);
  collection::read(library, answerer, settings, [&](collection::Analysed& analysed) {
    auto& track = analysed.track;
    const auto sound = collection::sound_of(analysed);
    if ((track.status == Status::ok && sound.empty()) || excludes.match(track.path)) return;
    if (!collection::is_there(track.path)) {
      ++out.missing;
      return;
    }
    if (track.status != Status::ok) {
      auto& failures = analysed.medium == features::Medium::midi ? midi_failures : out.failures;
      return failures.push_back(failure_in(analysed));
    }

    const Vector signature = features::signature(sound);
    signatures.insert(signatures.end(), signature.begin(), signature.end());
    const bool disagrees = judge.disagrees(track);
    const auto& item = out.items.emplace_back(item_of(std::move(track), out));
    if (item.genre >= 0 && disagrees) out.disagreements.push_back(out.items.size() - 1);
  });
  std::ranges::move(midi_failures, std::back_inserter(out.failures));
  if (out.items.empty() && out.failures.empty() && out.missing == 0) collection::throw_empty(settings);
  std::ranges::stable_sort(out.disagreements, std::greater(),
                           [&](std::size_t i) { return out.items[i].confidence; });
  if (out.items.empty()) return out;

  const Eigen::Map<const Matrix> rows(signatures.data(), std::ssize(out.items), features::signature_size);
  run_in_parallel(
      settings,
      [&] {
        return Progress{"Drawing the map", out.items.size()};
      },
      [&] {
        out.duplicates = duplicates_among(out.items, rows);
        const Matrix points = neighbours::map_of(rows);
        for (Index i = 0; i < points.rows(); ++i) out.items[i].position = {points(i, 0), points(i, 1)};
      });
  return out;
}

}  // namespace earmark
