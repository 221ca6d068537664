#pragma once

#include "earmark/figures.hpp"

namespace earmark::report {

/// Whose tables and charts some are.
struct Owner {
  std::string name;   ///< goes before their names, made fit for a file
  std::string title;  ///< goes after their titles
  std::optional<std::size_t> evaluation;
};

/// Adds them to some figures under one owner, and leaves out those with nothing to show.
class Gallery {
 public:
  Gallery(Figures& figures, Owner owner) : figures_(figures), owner_(std::move(owner)) {}

  void add(ResultTable table);
  void add(Chart chart);
  void add(std::vector<Chart> charts);

 private:
  void sign(Caption& caption) const;

  Figures& figures_;
  Owner owner_;
};

}  // namespace earmark::report
