#pragma once

#include <filesystem>
#include <map>

#include "base/csv.hpp"
#include "earmark/model.hpp"
#include "tagfile/fields.hpp"

namespace earmark::tagging {

using tagfile::Values;

/// Renames and drops labels.
class Mapping {
 public:
  /// From a CSV with the columns `from` and `to`. With no file, it changes nothing.
  explicit Mapping(const std::filesystem::path& file);

  bool names(const std::string& label) const;
  Values apply(const Values& labels) const;
  /// Throws if it names a label that none of the models has: a slip would let through what was to be dropped.
  void check(const std::vector<Model>& models) const;

 private:
  struct Rule {
    std::size_t row;
    std::string from;
    Values to;
  };

  std::filesystem::path file_;
  std::map<std::string, Rule> rules_;  ///< by label_key
};

/// The values in a cell. Throws unless each is one of `known` or fit to be a label.
Values labels_in(const Csv::Row& row, std::size_t column, const Values& known = {});

}  // namespace earmark::tagging
