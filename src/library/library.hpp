#pragma once

#include <functional>
#include <span>

#include "base/database.hpp"
#include "earmark/settings.hpp"
#include "library/messages.hpp"
#include "library/walk.hpp"

namespace earmark::library {

/// The file that the settings mean.
std::filesystem::path library_path(const Settings& settings);

/// The analyses of files, kept so that each is decoded once. docs/formats.md describes the tables.
class Library {
 public:
  using Sets = std::span<const features::FeatureSet* const>;

  /// A stored track. Its views last until the next one.
  struct Entry {
    std::string_view path, artist, title, album, genre, message;
    Status status;
    double seconds;
    std::span<const float> values;
    Stamp stamp;
    std::int64_t fingerprint;
    bool whole;
  };

  struct Found {
    features::Analysis analysis;
    std::string artist;
  };

  explicit Library(const Settings& settings);

  /// Nothing if the file has changed or was never analysed so. A file that has moved here is followed.
  std::optional<Found> find(const File& file, const features::FeatureSet& set);

  /// `reply` has an analysis for each of `sets`.
  void store(const File& file, Sets sets, const Reply& reply);

  /// Keeps the analyses of a file whose tags Earmark has just rewritten. `before` is its stamp before that.
  void keep_after_retag(const std::string& real_path, const Stamp& before, std::int64_t new_fingerprint,
                        std::string_view genre);

  /// Takes out the files that have left the walked folders, but not those on a drive that is unplugged.
  void forget_missing(const Walk& walk);

  /// Every track that has an analysis of this set, by excerpts or whole, in the order that they were added.
  void for_each(const features::FeatureSet& set, const std::function<void(const Entry&)>& visit);

 private:
  bool follow(const File& file);
  void restamp(std::int64_t id, const std::string& real_path, const Stamp& stamp);
  void set_aside(std::string_view real_path);

  Database database_;
  bool whole_;
};

}  // namespace earmark::library
