#pragma once

#include <optional>

#include "base/database.hpp"
#include "earmark/track.hpp"
#include "features/feature_set.hpp"

namespace earmark::library {

/// The library's table of analyses. Each belongs to a recording, and so to every copy of it.
class Analyses {
 public:
  explicit Analyses(Database& database) : database_(database) {}

  /// The name under which a set's analyses are stored, such as musicnn/1/whole.
  static std::string key_of(const features::FeatureSet& set, bool whole);

  /// From four columns: status, message, seconds and data. Nothing if they are null or damaged.
  static std::optional<features::Analysis> in_row(const Database::Rows& row, int first_column,
                                                  const features::FeatureSet& set);

  /// Nothing if there is none, or it is damaged. `recording` is a row of that table.
  std::optional<features::Analysis> find(std::int64_t recording, const features::FeatureSet& set,
                                         std::string_view key);

  /// The status, message and length by any one set, without its values.
  std::optional<features::Analysis> find_any(std::int64_t recording);

  void store(TrackId track, std::string_view key, const features::Analysis& analysis);

 private:
  Database& database_;
};

}  // namespace earmark::library
