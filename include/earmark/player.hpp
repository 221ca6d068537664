#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "earmark/track.hpp"

#pragma GCC visibility push(default)

namespace earmark {

struct Picture {
  std::string type;  ///< such as "image/jpeg"
  std::string bytes;
};

/// Gives any audio track as the bytes of a WAV file, in 16-bit stereo at 44.1 kHz, and gives its cover.
/// Worker processes decode just the parts that are asked for, so every format plays and seeks alike.
///
/// Several threads may use it at once. A worker ends with the thread that started it, and is then replaced.
class Player {
 public:
  Player();
  ~Player();

  /// Starts a worker, which spares the first track a tenth of a second.
  void warm_up();

  /// Lets go of the files, once nothing has been read for some seconds, so that their drive can be ejected.
  void close_unused_files();

  /// Of the track's WAV file, in bytes. Throws if the track is not audio that can be read, or has gone.
  static std::uint64_t size(const Track& track);

  /// The bytes of that file from `offset` on: at most `count`, and at most a second of sound. It is empty
  /// only at the end. Throws if the track cannot be decoded.
  std::string read(const Track& track, std::uint64_t offset, std::uint64_t count);

  /// The picture in the track's file, or else one such as cover.jpg beside it.
  std::optional<Picture> cover(const Track& track);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Where to start listening to get an idea of a track, in seconds: past its introduction.
double telling_spot(const Track& track);

}  // namespace earmark

#pragma GCC visibility pop
