#pragma once

#include <string>
#include <vector>

#include "earmark/track.hpp"

namespace earmark::cli {

/// A short table, in which each column is as wide as its widest cell.
class Listing {
 public:
  enum class Align : std::uint8_t { left, right };

  struct Heading {
    std::string name;
    Align align = Align::left;
  };

  explicit Listing(const std::vector<Heading>& headings);

  /// A cell for each heading. They may hold any bytes.
  void add(std::vector<std::string> cells);

  std::string text() const;

 private:
  std::vector<Align> aligns_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<std::string>> rows_;  ///< the headings first
};

/// The name of a track of the library. A terminal gets it from the current folder if it lies below that,
/// which is shorter. Other programs always get the whole path.
std::string shown_name(const Track& track);

}  // namespace earmark::cli
