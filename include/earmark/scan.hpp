#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "earmark/model.hpp"
#include "earmark/settings.hpp"
#include "earmark/track.hpp"

#pragma GCC visibility push(default)

namespace earmark {

/// One scan of some files and folders. Unlike a Collection, it loads only the models for the kinds of file
/// that it finds.
class Scan {
 public:
  /// Finds the files. `own_models` come after the built-in ones, and replace those of the same name.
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

/// The built-in models for audio, and then `own_models`, which replace those of the same name.
std::vector<Model> audio_models(const std::vector<Model>& own_models = {});

/// The same, for audio and MIDI.
std::vector<Model> all_models(const std::vector<Model>& own_models = {});

/// Labels sound in memory: frames of `channels` interleaved samples, from -1 to 1. It uses no library.
Track label_samples(std::span<const float> samples, int channels, int rate, const std::vector<Model>& models,
                    bool whole = false);

}  // namespace earmark

#pragma GCC visibility pop
