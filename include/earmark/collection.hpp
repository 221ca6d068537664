#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "earmark/settings.hpp"
#include "earmark/similar.hpp"
#include "earmark/track.hpp"

#pragma GCC visibility push(default)

namespace earmark {

/// Which tracks are wanted. A track must pass every part that is filled in.
struct Query {
  struct Label {
    std::string model;
    std::string label;  ///< that the model is sure of; a family includes its members
  };

  struct Range {
    std::string model;  ///< one that gives a number
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
  };

  std::filesystem::path folder;
  std::string words;  ///< each is in its path, artist, title or album, whatever the case and accents
  std::vector<Label> labels;
  std::vector<Range> ranges;

  std::size_t offset = 0;  ///< how many matches to pass over
  std::size_t limit = 100;
};

/// Some of the matches of a query, in the order of their paths and then of time.
struct Page {
  std::vector<Track> tracks;
  std::size_t total = 0;  ///< the matches on all pages
};

/// A library and some models, kept open for as long as a program runs. It sees at once what other programs
/// add to the library. Use it from one thread at a time.
class Collection {
 public:
  /// `own_models` come after the built-in ones, and replace those of the same name.
  explicit Collection(Settings settings = {}, const std::vector<Model>& own_models = {});
  Collection(Collection&&) noexcept;
  Collection& operator=(Collection&&) noexcept;
  ~Collection();

  /// Every track that it gives has an entry for each of these.
  const std::vector<Model>& models() const;

  /// Adds the music in some files and folders, takes out what has left them, and gives each track in order.
  void scan(
      const std::vector<std::filesystem::path>& paths,
      const std::function<void(const Track&)>& take = [](const Track&) {});

  /// These two read the library alone, and so also give tracks on a drive that is unplugged.
  std::optional<Track> find(TrackId id);
  Page query(const Query& query);

  /// As `similar` does.
  Similar nearest(const std::vector<std::string>& names, std::size_t count = 10);

  /// Takes out the tracks at or below a path, which need not exist, and gives their number. It touches no
  /// music file.
  std::size_t forget(const std::filesystem::path& path);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace earmark

#pragma GCC visibility pop
