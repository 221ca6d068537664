#pragma once

#include "collection/answerer.hpp"
#include "library/walk.hpp"

namespace earmark::collection {

/// The files of one scan, and an Answerer with the models for their kinds.
struct ScanJob {
  ScanJob(const std::vector<std::filesystem::path>& paths, const std::vector<Model>& own_models,
          const Settings& settings, Answerer::Genre genre);

  void run(const Settings& settings, const std::function<void(const Track&)>& take) const;

  library::Walk walk;
  Answerer answerer;
};

}  // namespace earmark::collection
