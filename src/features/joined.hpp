#pragma once

#include <optional>
#include <span>
#include <vector>

#include "features/feature_set.hpp"

namespace earmark::features {

/// One feature set, or several side by side, as in "mfcc+surface". The library stores only the parts.
class Joined {
 public:
  using Sets = std::vector<const FeatureSet*>;

  /// Throws an Error if a part does not exist, or if the parts do not go together.
  explicit Joined(std::string_view name);

  const std::string& name() const { return name_; }
  const Sets& parts() const { return parts_; }
  bool is(const FeatureSet& set) const { return name_ == set.name; }
  Medium medium() const { return parts_[0]->medium(); }
  int columns() const;

  /// The sum of the parts' versions, so it rises whenever one of them does.
  int version() const;

  /// Where a part's columns start, if it is one.
  std::optional<int> first_column_of(const FeatureSet& part) const;

  /// Among several parts, it starts with its part's name: "mfcc.mfcc1_mean".
  std::string column_name(int column) const;

  /// Adds those of the parts that `sets` lacks.
  void add_parts_to(Sets& sets) const;

  /// A track's values, from its analyses by `sets`, which hold the parts. Empty if a part has none.
  /// Among several parts, one that has several rows a track gives their mean.
  std::optional<Analysis> values(std::span<const FeatureSet* const> sets,
                                 std::span<const std::optional<Analysis>> analyses) const;

 private:
  std::string name_;
  Sets parts_;
};

}  // namespace earmark::features
