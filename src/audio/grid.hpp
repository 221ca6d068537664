#pragma once

#include <cmath>

#include "audio/ffmpeg.hpp"

namespace earmark::audio {

/// Where the packets of a stream of constant bit rate lie, and when they play.
class Grid {
 public:
  Grid(const AVPacket& packet, const AVStream& stream)
      : position_(packet.pos),
        timestamp_(packet.pts),
        ticks_(packet.duration),
        bytes_(static_cast<double>(stream.codecpar->bit_rate) / 8 * static_cast<double>(ticks_) *
               av_q2d(stream.time_base)) {}

  bool holds(const AVPacket& packet) const {
    return packet.duration == ticks_ && bytes_ > 2 * slack && std::abs(packet.size - bytes_) <= slack &&
           std::abs(packet.pos - position_of(timestamp_at(packet.pos))) <= slack;
  }

  /// Of the packet that starts nearest to this byte.
  std::int64_t timestamp_at(std::int64_t position) const {
    return timestamp_ + std::llround(static_cast<double>(position - position_) / bytes_) * ticks_;
  }

  /// Of the packet that plays then.
  std::int64_t position_of(std::int64_t timestamp) const {
    const auto packets = (timestamp - timestamp_) / ticks_;
    return position_ + std::llround(static_cast<double>(packets) * bytes_);
  }

  std::int64_t ticks() const { return ticks_; }

  static constexpr int slack = 2;  ///< bytes: encoders pad some packets to keep the rate exact

 private:
  std::int64_t position_, timestamp_, ticks_;  ///< of one packet
  double bytes_;                               ///< in each, on average
};

}  // namespace earmark::audio
