#include <fmt/format.h>

#include "earmark/error.hpp"
#include "earmark/playlist.hpp"

namespace earmark {

bool PlaylistRequest::uses_min_score() const { return !genres.empty() || !moods.empty() || !labels.empty(); }

bool PlaylistRequest::uses(const Model& model) const {
  if (!labels.empty() || !not_labels.empty()) return true;
  if (model.name() == "genre") return !genres.empty() || !not_genres.empty();
  if (model.name() == "mood") return !moods.empty() || !not_moods.empty();
  return false;
}

void PlaylistRequest::check_all_is_used() const {
  if (min_score && !uses_min_score()) throw Error("a minimum score needs a genre, mood or label to look for");
  for (const auto& model : models) {
    if (!uses(model))
      throw Error(fmt::format("the model {} needs a label to look for or to leave out", model.name()));
  }
}

}  // namespace earmark
