#pragma once

#include "bridge.hpp"
#include "earmark/similar.hpp"
#include "earmark/track.hpp"

namespace earmark::python {

/// Turns tracks into dicts. Its keys are made once and shared by every row.
class Rows {
 public:
  /// Whether each row also has the track's id and tags.
  enum class Names : std::uint8_t { with, without };

  explicit Rows(const std::vector<Model>& models, Names names = Names::without);

  nb::dict operator()(const Track& track) const;

  void append(std::span<const Track> tracks, nb::list& rows) const;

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

/// Throws if a query could not be used.
nb::list rows_of(const Similar& similar);

}  // namespace earmark::python
