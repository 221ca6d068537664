#pragma once

#include "audio/container.hpp"

namespace earmark::audio {

/// Turns a container's packets into frames, and goes on past those that are damaged.
class Decoder {
 public:
  explicit Decoder(Container& container);

  /// The next frame, or null at the end. It lasts until the next call. Packets that end before
  /// `needed_from` seconds are passed over, where later ones can do without them.
  const AVFrame* next(double needed_from = 0);

  /// The first frame after the container has jumped. The packets that fail before it are no damage: they
  /// need others that were not read.
  const AVFrame* next_after_jump(double needed_from);

  /// Whether a packet gives its exact samples without those before it, as in most lossless codecs.
  bool is_exact_at_once() const;

  std::int64_t damaged_packets() const { return damaged_packets_; }

 private:
  void send_packet(double needed_from);

  Container& container_;
  Owned<AVCodecContext> codec_;
  Owned<AVFrame> frame_{av_frame_alloc()};
  std::int64_t damaged_packets_ = 0;
  bool packet_failed_ = false;  ///< the last that was sent
  bool draining_ = false;       ///< there are no more to send
};

}  // namespace earmark::audio
