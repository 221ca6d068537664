#pragma once

#include "collection/label.hpp"
#include "earmark/song.hpp"
#include "library/library.hpp"

/// Reading the audio of a library back, for the verbs that put it to work.
namespace earmark::collection {

/// A stored track, and what some models make of it.
struct Heard {
  Song song;
  Status status = Status::ok;
  std::string message;
  std::vector<float> values;            ///< its features, if it is ok
  std::vector<Prediction> predictions;  ///< blank where the library lacks the model's features for it

  static Heard of(const library::Library::Entry& entry);
};

/// Adds the predictions of a model to the tracks that are ok, whose values are of its features.
void predict(const Model& model, std::span<Heard> tracks);

/// Gives every audio track, with its musicnn features, in the order that they were added, on a thread of its
/// own.
void read(const std::vector<Model>& models, const Settings& settings,
          const std::function<void(Heard&)>& take);

/// A file that the user named.
struct Query {
  std::string path, real_path;
  std::vector<float> values;
};

/// Analyses the files if need be. Adds "path: cause" to `failures` for each that has no features, and throws
/// if that is all of them.
std::vector<Query> hear(const std::vector<std::string>& paths, const Settings& settings,
                        std::vector<std::string>& failures);

/// Why a file has no features.
std::string cause_of(Status status, const std::string& message);

/// For a verb that finds no track to work with.
[[noreturn]] void throw_empty(const Settings& settings);

bool is_there(const std::string& path);

/// Whether the path is `folder` or lies below it. Both are real paths.
bool is_within(std::string_view path, std::string_view folder);

/// The settings' excludes, for real paths: patterns as in a scan, and files and folders by name.
class Excludes {
 public:
  explicit Excludes(const Settings& settings);
  bool match(const std::string& real_path) const;

 private:
  const Settings& settings_;
  std::vector<std::string> real_paths_;
};

}  // namespace earmark::collection
