#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "earmark/model.hpp"
#include "earmark/public.hpp"
#include "earmark/settings.hpp"
#include "earmark/status.hpp"

namespace EARMARK_PUBLIC earmark {

struct Track {
  std::string path;  ///< spelt as it was given, with a folder's files below it
  Status status = Status::ok;
  std::string message;  ///< the cause of an error, or a remark on a file that is ok
  double seconds = 0;
  bool has_cue_sheet = false;  ///< it is an album in one file, and was taken whole
  bool analysed = false;       ///< false if it came from the library

  /// One for each of the scan's models. Nothing unless the track is ok and of the kind that the model is for.
  std::vector<std::optional<Prediction>> predictions;
};

/// Labels the music in some files and folders.
class Scan {
 public:
  /// Finds the files. `own_models` are used after the built-in ones for the kinds of file found.
  explicit Scan(const std::vector<std::filesystem::path>& paths, const std::vector<Model>& own_models = {},
                Settings settings = {});

  const std::vector<Model>& models() const { return models_; }

  /// Gives each track in order, on the caller's thread. A bad file is a track with an error; it throws only
  /// if the library cannot be used.
  void run(const std::function<void(const Track&)>& take) const;

 private:
  struct Files;

  Settings settings_;
  std::shared_ptr<const Files> files_;
  std::vector<Model> models_;
};

/// Labels sound in memory: frames of `channels` interleaved samples, from -1 to 1. It uses no library.
Track label_samples(std::span<const float> samples, int channels, int rate, const std::vector<Model>& models,
                    bool whole = false);

/// The track as one line of JSON, without the newline.
std::string to_json(const Track& track, const std::vector<Model>& models);

}  // namespace earmark
