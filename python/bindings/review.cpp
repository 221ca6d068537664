#include "earmark/review.hpp"

#include "rows.hpp"

namespace earmark::python {
namespace {

using SharedReview = Guarded<Review>;

nb::list questions(SharedReview& shared, std::size_t count, const std::vector<TrackId>& skipped) {
  std::vector<Model> models;
  const auto found = shared.call([&](Review& review) {
    auto chosen = review.questions(count, skipped);
    models = review.models();
    return chosen;
  });
  const Rows row_of(models, Rows::Names::with);
  nb::list rows;
  for (const auto& question : found) {
    nb::dict guesses;
    for (const auto& guess : question.guesses) guesses[text(guess.label)] = guess.confidence;
    auto row = row_of(question.track);
    row["guesses"] = guesses;
    row["album_ids"] = question.album;
    rows.append(row);
  }
  return rows;
}

nb::tuple standing(SharedReview& shared) {
  const auto now = shared.call(&Review::standing);
  return nb::make_tuple(now.tracks, now.answered, now.tagged, now.sure, now.accuracy);
}

nb::list doubts(SharedReview& shared) {
  nb::list rows;
  for (const auto& doubt : shared.call(&Review::doubts)) {
    nb::list paths;
    nb::list ids;
    for (const auto& track : doubt.tracks) {
      paths.append(path_of(name_of(track)));
      ids.append(track.id);
    }
    nb::dict row;
    row["artist"] = text(doubt.tracks.front().artist);
    row["album"] = text(doubt.tracks.front().album);
    row["tag"] = text(doubt.tag);
    row["guess"] = text(doubt.guess.label);
    row["confidence"] = doubt.guess.confidence;
    row["probability"] = doubt.probability;
    row["paths"] = paths;
    row["ids"] = ids;
    rows.append(row);
  }
  return rows;
}

nb::list precedents(SharedReview& shared, TrackId track, std::size_t count) {
  const Rows row_of({}, Rows::Names::with);
  nb::list rows;
  for (const auto& precedent : shared.call(&Review::precedents, track, count)) {
    auto row = row_of(precedent.track);
    row["label"] = text(precedent.label);
    row["from_tag"] = precedent.from_tag;
    row["distance"] = precedent.distance;
    rows.append(row);
  }
  return rows;
}

}  // namespace

void bind_review(nb::module_& module) {
  nb::class_<SharedReview>(module, "Review")
      .def(nb::init<const Settings&, const std::vector<Model>&>())
      .def("questions", questions)
      .def("standing", standing)
      .def("doubts", doubts)
      .def("precedents", precedents);
}

}  // namespace earmark::python
