#pragma once

#include <map>
#include <string>
#include <vector>

#include "earmark/track.hpp"

namespace earmark::cli {

/// Tracks as the rows of a CSV, with the models' columns between the others.
class CsvRows {
 public:
  using Names = std::vector<std::string>;
  enum class Confidences : std::uint8_t { with, without };

  /// A model with the name of one of the other columns takes its place.
  CsvRows(Names before, const std::vector<Model>& models, Names after,
          Confidences confidences = Confidences::with);

  /// With the columns of a scan.
  static CsvRows of_scan(const std::vector<Model>& models);

  std::string header() const;

  /// `others` has the cells, by column, that do not come from the track.
  std::string row(const Track& track, const std::map<std::string, std::string>& others = {}) const;

 private:
  void add_cells_of_model(Names cells, Names& row) const;

  Names before_;
  const std::vector<Model>& models_;
  Names after_;
  Confidences confidences_;
};

}  // namespace earmark::cli
