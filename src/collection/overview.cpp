#include "earmark/overview.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/parallel.hpp"
#include "collection/collection.hpp"
#include "earmark/examples.hpp"
#include "features/signature.hpp"
#include "model/definition.hpp"
#include "neighbours/duplicates.hpp"
#include "neighbours/map.hpp"

namespace earmark {
namespace {

using collection::genre_model;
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
    const auto& genres = models[genre_model].definition();
    for (Index i = 0; i < std::ssize(genres.labels); ++i)
      by_key_.emplace(label_key(genres.labels[i]), Label(models, genre_model, family_of(genres, i)));
    for (const auto& [name, genre] : other_names)
      by_key_.emplace(label_key(name), by_key_.at(label_key(genre)));
  }

  /// True if the tag names genres that the model knows, and the track sounds like none of them.
  bool disagrees(const collection::Heard& track) {
    const auto& named = families_in(track.song.genre_tag);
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

}  // namespace

Overview overview(const Settings& settings) {
  const auto models = collection::audio_models();
  Overview out{models[genre_model].labels(), models[collection::mood_model].labels()};
  const collection::Excludes excludes(settings);
  TagJudge judge(models);
  std::vector<float> signatures;
  const auto take = [&](collection::Heard& track) {
    if (excludes.match(track.song.path)) return;
    if (!collection::is_there(track.song.path)) return void(++out.missing);
    if (track.status != Status::ok)
      return out.failures.push_back(
          {track.song.path, track.status, collection::cause_of(track.status, track.message)});

    const auto& genres = track.predictions[genre_model].labels;
    if (!genres.empty() && judge.disagrees(track)) out.disagreements.push_back(out.items.size());
    auto& item = out.items.emplace_back(Overview::Item{std::move(track.song)});
    if (!genres.empty()) item.genre = place_of(genres[0], out.genres), item.confidence = genres[0].confidence;
    for (const auto& mood : track.predictions[collection::mood_model].labels)
      item.moods.push_back(place_of(mood, out.moods));
    const Vector signature = features::signature(track.values);
    signatures.insert(signatures.end(), signature.begin(), signature.end());
  };
  collection::read(models, settings, take);
  library::Library(settings).for_each(features::usual_set(features::Medium::midi), [&](const auto& entry) {
    auto piece = collection::Heard::of(entry);
    if (piece.status == Status::too_short && piece.message.empty()) piece.message = "it has too few notes";
    if (piece.status != Status::ok) take(piece);
  });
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
