#include "earmark/review.hpp"

#include <mutex>

#include "rows.hpp"

namespace earmark::python {
namespace {

nb::dict named_row(const Track& track) { return Rows({}, true)(track); }

/// A Review that Python's threads take turns at.
class SharedReview {
 public:
  SharedReview(const Settings& settings, const std::vector<Model>& models)
      : review_(without_gil([&] { return Review(settings, models); })) {}

  nb::list questions(std::size_t count, const std::vector<TrackId>& skipped) {
    std::vector<Model> models;
    const auto found = in_turn([&] {
      auto chosen = review_.questions(count, skipped);
      models = review_.models();
      return chosen;
    });
    const Rows row_of(models, true);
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

  nb::tuple standing() {
    const auto now = in_turn([&] { return review_.standing(); });
    return nb::make_tuple(now.tracks, now.answered, now.tagged, now.sure, now.accuracy);
  }

  nb::list doubts() {
    nb::list rows;
    for (const auto& doubt : in_turn([&] { return review_.doubts(); })) {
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

  nb::list precedents(TrackId track, std::size_t count) {
    nb::list rows;
    for (const auto& precedent : in_turn([&] { return review_.precedents(track, count); })) {
      auto row = named_row(precedent.track);
      row["label"] = text(precedent.label);
      row["from_tag"] = precedent.from_tag;
      row["distance"] = precedent.distance;
      rows.append(row);
    }
    return rows;
  }

 private:
  template <class Work>
  std::invoke_result_t<Work> in_turn(Work work) {
    const nb::gil_scoped_release released;
    const std::lock_guard lock(mutex_);
    return work();
  }

  Review review_;
  std::mutex mutex_;
};

}  // namespace

void bind_review(nb::module_& module) {
  nb::class_<SharedReview>(module, "Review")
      .def(nb::init<const Settings&, const std::vector<Model>&>())
      .def("questions", &SharedReview::questions)
      .def("standing", &SharedReview::standing)
      .def("doubts", &SharedReview::doubts)
      .def("precedents", &SharedReview::precedents);
}

}  // namespace earmark::python
