#include "index/row.hpp"

#include <filesystem>
#include <tuple>

#include "base/path_text.hpp"
#include "earmark/text.hpp"
#include "earmark/word.hpp"
#include "library/kinds.hpp"

namespace earmark::index {
namespace {

/// The folder that holds the album, or the file if that is all there is to go by.
std::string_view home_of(const Track& track) {
  if (track.number != 0 && trimmed(track.album).empty()) return track.path;
  const auto folder = parent_of(track.path);
  return library::is_disc_folder(folder) ? parent_of(folder) : folder;
}

std::vector<std::string> labels_in(const Prediction* prediction) {
  std::vector<std::string> labels;
  if (prediction == nullptr) return labels;
  for (const auto& guess : prediction->labels) labels.push_back(guess.label);
  return labels;
}

auto shown_answers(const Summary& summary) {
  const auto& mixing = summary.mixing;
  return std::tuple(std::tie(summary.genres, summary.genre_guess.label, summary.genre_is_said, summary.styles,
                             summary.filter_styles, summary.moods, mixing.bpm, mixing.key, mixing.energy,
                             mixing.bpm_is_sure, mixing.key_is_sure, summary.track.music),
                    static_cast<int>(100 * summary.genre_guess.confidence));
}

}  // namespace

std::string album_title(const Track& track) {
  return trimmed(track.album).empty() ? std::string(name_in(home_of(track))) : track.album;
}

Row::Row(Track track, bool is_midi) {
  const auto add = [&](std::string_view part) {
    text_.append(folded(part)).append(" ");
    return static_cast<std::uint32_t>(text_.size());
  };
  title_at_ = add(trimmed(track.artist));
  album_at_ = add(trimmed(track.title).empty() ? name_in(track.path) : track.title);
  path_at_ = add(album_title(track));
  add(track.path);
  text_.shrink_to_fit();
  album_key_ = std::hash<std::string>()(std::string(home_of(track)).append("\n").append(album()));

  const auto* genre = genre_of(track);
  summary.is_midi = is_midi;
  summary.genres = labels_in(genre);
  summary.genre_is_said = genre != nullptr && genre->said;
  if (genre != nullptr && track.music) summary.genre_guess = genre->best;
  summary.styles = labels_in(track.predictions.find("style"));
  summary.moods = labels_in(track.predictions.find("mood"));
  summary.mixing = mixing_of(track);
  track.predictions = {};
  summary.track = std::move(track);
}

bool Row::has_names_of(const Row& other) const {
  const auto names = [](const Track& track) {
    return std::tie(track.path, track.number, track.start, track.artist, track.title, track.album,
                    track.genre_tag, track.status);
  };
  return names(summary.track) == names(other.summary.track);
}

bool Row::is_unsure() const {
  return summary.genres.empty() && !summary.genre_is_said && !summary.genre_guess.label.empty();
}

bool Row::take_answers(Row other) {
  const bool differs = shown_answers(summary) != shown_answers(other.summary);
  other.summary.album = summary.album;
  summary = std::move(other.summary);
  return differs;
}

}  // namespace earmark::index
