#pragma once

#include "bridge.hpp"
#include "earmark/similar.hpp"
#include "earmark/track.hpp"

namespace earmark::python {

/// Turns tracks into dicts. Its keys are made once and shared by every row.
class Rows {
 public:
  /// With `named`, each row also has the track's id and tags.
  explicit Rows(const std::vector<Model>& models, bool named = false);

  nb::dict operator()(const Track& track) const;

 private:
  struct ModelColumns {
    std::vector<std::pair<nb::str, Column::Kind>> columns;
    std::vector<nb::str> labels;
    nb::dict blank_scores;
  };

  static nb::object value_of(const Prediction& prediction, Column::Kind kind, const ModelColumns& model);

  std::vector<ModelColumns> models_;
  bool named_;
  nb::dict blank_;
  nb::str path_{"path"}, status_{"status"}, seconds_{"seconds"}, message_{"message"}, music_{"music"};
};

/// A row for each track that a job gives to its callback. The job runs without the GIL.
nb::list rows_from(const std::function<void(const std::function<void(const Track&)>&)>& job,
                   const Rows& row_of);

/// Throws if a query could not be used.
nb::list rows_of(const Similar& similar);

}  // namespace earmark::python
