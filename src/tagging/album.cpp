#include "tagging/album.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "earmark/text.hpp"
#include "library/kinds.hpp"
#include "model/definition.hpp"

namespace earmark::tagging {
namespace {

using Album = std::vector<AlbumTrack*>;

bool is_compilation(const Album& album) {
  std::vector<std::string> artists;
  for (const auto* track : album) {
    const bool by_various = !track->album_artist.empty() && artist_key(track->album_artist).empty();
    if (track->compilation || by_various) return true;
    artists.push_back(artist_key(track->artist));
  }
  // On an unmarked one, no artist has most of the tracks. "A & B" counts for A, and sorts straight after it.
  std::ranges::sort(artists);
  const auto half = artists.size() / 2;
  for (std::size_t i = 0; i + half < artists.size(); ++i) {
    const auto& first = artists[i];
    const auto& last = artists[i + half];
    const bool has_most = first.empty() ? last.empty() : last.starts_with(first);
    if (has_most) return false;
  }
  return true;
}

/// How many independent tracks an album's are worth. They share an artist and a sound, so their errors go
/// together. docs/models/genre.md measures the result.
float effective_count(std::size_t tracks) {
  constexpr float correlation = 0.55f;
  const auto count = static_cast<float>(tracks);
  return count / (1 + correlation * (count - 1));
}

/// Raises each family's probability to a power, and with it the probability that none of them fits.
Vector sharpened(Vector scores, const model::Definition& model, float power) {
  Vector families = Vector::Zero(scores.size());
  for (Index i = 0; i < scores.size(); ++i) families[model::family_of(model, i)] += scores[i];
  const float none = std::max(1 - families.sum(), 0.0f);
  const float total = families.array().pow(power).sum() + std::pow(none, power);
  for (Index i = 0; i < scores.size(); ++i) {
    scores[i] *= std::pow(families[model::family_of(model, i)], power - 1) / total;
  }
  return scores;
}

/// A track that the model does not know speaks for none of its labels.
Prediction pooled(const Album& album, const model::Definition& model) {
  Vector scores = Vector::Zero(std::ssize(model.labels));
  for (const auto* track : album) {
    const auto& own = track->genre;
    if (own.familiar && own.scores.size() == model.labels.size()) scores += as_vector(own.scores);
  }
  scores /= static_cast<float>(album.size());
  if (model.exclusive) scores = sharpened(scores, model, effective_count(album.size()));
  auto answer = model::decide(model, scores, true);
  if (answer.labels.size() > 1) answer.labels.resize(1);
  return answer;
}

}  // namespace

void agree_by_album(std::span<AlbumTrack> tracks, const model::Definition& model) {
  std::map<std::pair<std::string, std::string>, Album> albums;
  for (auto& track : tracks) {
    if (track.album.empty()) continue;
    const auto folder =
        library::is_disc_folder(track.folder.native()) ? track.folder.parent_path() : track.folder;
    const auto owner = track.album_artist.empty() ? folder.native() : folded(track.album_artist);
    albums[{folded(track.album), owner}].push_back(&track);
  }
  for (const auto& [name, album] : albums) {
    if (album.size() == 1 || is_compilation(album)) continue;
    const auto genre = pooled(album, model);
    for (auto* track : album) {
      if (!track->genre.said) track->genre = genre;
    }
  }
}

}  // namespace earmark::tagging
