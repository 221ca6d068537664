#pragma once

#include <optional>

#include "audio/container.hpp"

namespace earmark::audio {

/// Where the frames of an MP3 of constant bit rate lie, and when they play.
class Grid {
 public:
  struct Frame {
    std::int64_t position;  ///< in bytes
    std::int64_t timestamp;
  };

  /// The grid of the container's next frame, if frames all through the file lie on it.
  static std::optional<Grid> find(Container& container);

  /// The frame that plays then, if the file has one there.
  std::optional<Frame> frame_at(std::int64_t timestamp) const;

  /// When the last frame ends, if the frames go on to the last byte.
  std::int64_t last_timestamp() const;

 private:
  Grid(const Container& container, const AVPacket& packet);
  std::int64_t frames_before(std::int64_t timestamp) const;
  os::ByteRange place_of(std::int64_t timestamp) const;

  Extent bytes_;
  Frame first_;
  std::int64_t frame_ticks_;
  double frame_bytes_;  ///< on average
  std::uint32_t header_;
};

}  // namespace earmark::audio
