#pragma once

#include <string>
#include <vector>

#include "earmark/tag.hpp"

namespace earmark::tagging {

/// A field to write, and the model that fills it.
struct Target {
  std::string field;
  std::size_t model = 0;  ///< its index among the scan's
  bool by_album = false;  ///< whether an album's tracks get the label that they agree on
  bool in_order = false;  ///< whether its labels go in the order of the alphabet, and not best first
  std::vector<std::string> withheld;  ///< labels that are written only when asked for
};

/// `models` are a scan's, with the user's own last. Throws if an option could have no effect.
std::vector<Target> targets_of(const std::vector<Model>& models, const TagOptions& options);

/// Whether `options.only` lets the field be written.
bool is_wanted(const std::string& field, const TagOptions& options);

}  // namespace earmark::tagging
