#pragma once

#include <memory>
#include <optional>
#include <semaphore>

#include "app/job.hpp"
#include "app/serve.hpp"
#include "app/uploads.hpp"
#include "earmark/plan_editing.hpp"
#include "earmark/player.hpp"
#include "earmark/review.hpp"
#include "earmark/track_index.hpp"
#include "earmark/word.hpp"

namespace earmark::app {

/// A correction that can be taken back.
struct Said {
  std::int64_t step = 0;
  std::vector<TrackId> ids;
};

/// The tags that the person has been shown. Only these can be written.
struct Preview {
  /// One that would change. Its path is kept apart as text, which takes a fifth of the memory.
  struct File {
    std::int64_t number = 0;
    TrackId track = 0;
    std::string path;
    FileChange change;
  };

  struct Album {
    TrackId id = 0;
    std::vector<File> files;
  };

  std::int64_t number = 0;  ///< 0 if there is none
  std::int64_t files = 0;
  std::vector<Album> albums;
  std::map<FieldLabel, std::size_t> totals;
  Plan refused;  ///< the first few
};

/// What came of the last write or undo.
struct Outcome {
  std::string kind;
  std::int64_t run = 0;
  std::size_t files = 0;
  Plan failures;
};

/// What the routes share. Each member may be used from any thread.
struct App {
  explicit App(const Options& options);

  /// These three never return.
  void keep_index_current();
  void keep_tidy();
  void watch_paths();

  /// Has the paths looked at without the usual wait.
  void scan_now();

  /// It is made at its first use, since that may take seconds.
  Shared<std::optional<Review>>::Turn review();

  const std::vector<std::filesystem::path> paths;
  const std::vector<Model> models;
  Shared<std::vector<std::string>> notices;
  const Settings settings;  ///< with no progress

  TrackIndex index;
  Player player;

  Job scan;
  Shared<std::vector<Track>> scan_failures;

  Shared<Word> word;
  Shared<std::vector<Said>> said;

  Job mix;
  Shared<Uploads> uploads;

  Job tags;
  std::atomic<std::int64_t> previews_made = 0;
  Shared<Preview> preview;
  Shared<std::optional<Outcome>> outcome;

 private:
  Settings with_notices(Settings given);

  std::counting_semaphore<> scan_requests_{0};
  Shared<std::optional<Review>> review_;
};

}  // namespace earmark::app
