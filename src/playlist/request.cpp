#include <fmt/format.h>

#include "earmark/error.hpp"
#include "earmark/playlist.hpp"

namespace earmark {

Arc parse_arc(std::string_view name) {
  if (name == "rise") return Arc::rise;
  if (name == "peak") return Arc::peak;
  if (name == "fall") return Arc::fall;
  throw Error(fmt::format("an arc is rise, peak or fall, not \"{}\"", name));
}

bool PlaylistRequest::uses_min_score() const {
  return !genres.empty() || !moods.empty() || !labels.empty() || !styles.empty() || !keys.empty();
}

bool PlaylistRequest::uses(const Model& model) const {
  if (!labels.empty() || !not_labels.empty()) return true;
  if (model.name() == "genre") return !genres.empty() || !not_genres.empty();
  if (model.name() == "mood") return !moods.empty() || !not_moods.empty();
  if (model.name() == "style") return !styles.empty();
  const bool is_measure = model.name() == "tempo" || model.name() == "key" || model.name() == "energy";
  return is_measure && (is_for_dj() || has_crate() || format == PlaylistFormat::rekordbox);
}

void PlaylistRequest::check_all_is_used() const {
  if (min_score && !uses_min_score()) throw Error("a minimum score needs a genre, mood or label to look for");
  for (const auto& model : models) {
    if (!uses(model))
      throw Error(fmt::format("the model {} needs a label to look for or to leave out", model.name()));
  }
}

}  // namespace earmark
