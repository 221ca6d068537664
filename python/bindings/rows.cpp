#include "rows.hpp"

#include "earmark/error.hpp"
#include "earmark/ranking.hpp"

namespace earmark::python {
namespace {

/// Rows hold no cycles, and collecting while they pile up takes longer than making them.
struct CollectorPause {
  const bool was_on = PyGC_Disable() != 0;
  ~CollectorPause() {
    if (was_on) PyGC_Enable();
  }
};

/// Filling in a copy is quicker than growing a dict.
nb::dict copy_of(const nb::dict& blank) { return nb::steal<nb::dict>(PyDict_Copy(blank.ptr())); }

}  // namespace

Rows::Rows(const std::vector<Model>& models, Names names) : named_(names == Names::with) {
  for (const auto& key : {path_, status_, seconds_, message_, music_}) blank_[key] = nb::none();
  for (const auto& model : models) {
    auto& added = models_.emplace_back();
    for (const auto& column : columns_of(model)) {
      added.columns.emplace_back(text(column.name), column.kind);
      blank_[added.columns.back().first] = nb::none();
    }
    for (const auto& label : model.labels())
      added.blank_scores[added.labels.emplace_back(text(label))] = nb::none();
  }
}

nb::object Rows::value_of(const Prediction& prediction, Column::Kind kind, const ModelColumns& model) {
  const auto& sure = prediction.labels;
  switch (kind) {
    case Column::Kind::label:
      return sure.empty() ? nb::none() : nb::object(text(sure[0].label));
    case Column::Kind::confidence:
      if (prediction.number) return nb::cast(prediction.confidence);
      return sure.empty() ? nb::none() : nb::cast(sure[0].confidence);
    case Column::Kind::labels: {
      nb::list labels;
      for (const auto& guess : sure) labels.append(text(guess.label));
      return labels;
    }
    case Column::Kind::scores: {
      auto scores = copy_of(model.blank_scores);
      for (std::size_t i = 0; i < model.labels.size(); ++i) scores[model.labels[i]] = prediction.scores[i];
      return scores;
    }
    case Column::Kind::number:
      if (!model.labels.empty()) return nb::cast(chance_of_none(prediction));
      return nb::cast(prediction.number);
  }
  return nb::none();
}

nb::dict Rows::operator()(const Track& track) const {
  auto row = copy_of(blank_);
  row[path_] = path_of(track.path);
  row[status_] = text(name_of(track.status));
  row[seconds_] = track.seconds;
  if (!track.message.empty()) row[message_] = text(track.message);
  if (track.status == Status::ok) row[music_] = track.music;
  if (track.number != 0) {
    row["track"] = track.number;
    row["start"] = track.start;
  }
  if (named_) row["id"] = track.id;
  if (named_ || track.number != 0) {
    row["artist"] = text(track.artist);
    row["title"] = text(track.title);
    row["album"] = text(track.album);
  }
  // These come last, so that a model with the name of one of those keys takes its place.
  for (std::size_t i = 0; i < models_.size(); ++i) {
    const auto& prediction = track.predictions[i];
    for (const auto& [key, kind] : models_[i].columns) {
      row[key] = prediction ? value_of(*prediction, kind, models_[i]) : nb::none();
    }
  }
  return row;
}

void Rows::append(std::span<const Track> tracks, nb::list& rows) const {
  const CollectorPause pause;
  for (const auto& track : tracks) rows.append((*this)(track));
}

nb::list rows_of(const Similar& similar) {
  if (!similar.failures.empty()) throw Error(similar.failures[0]);
  const Rows row_of(similar.models, Rows::Names::with);
  nb::list rows;
  for (const auto& neighbour : similar.neighbours) {
    auto row = row_of(neighbour.song);
    row["distance"] = neighbour.distance;
    row["like"] = path_of(neighbour.like);
    rows.append(row);
  }
  return rows;
}

}  // namespace earmark::python
