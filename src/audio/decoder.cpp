#include "audio/decoder.hpp"

#include <fmt/format.h>

#include "audio/outer_tags.hpp"

namespace earmark::audio {
namespace {

constexpr int most_failures_in_a_packet = 1000;

}  // namespace

Decoder::Decoder(Container& container) : container_(container) {
  const auto& stream = container.stream();
  const auto* codec = avcodec_find_decoder(stream.codecpar->codec_id);
  if (codec == nullptr) {
    throw Error(fmt::format("no decoder for its codec, {}", avcodec_get_name(stream.codecpar->codec_id)));
  }
  codec_.reset(avcodec_alloc_context3(codec));
  check(avcodec_parameters_to_context(codec_.get(), stream.codecpar), "its audio cannot be decoded");
  codec_->pkt_timebase = stream.time_base;
  check(avcodec_open2(codec_.get(), codec, nullptr), "its audio cannot be decoded");
}

const AVFrame* Decoder::next(double needed_from) {
  int failures = 0;
  while (true) {
    const int received = avcodec_receive_frame(codec_.get(), frame_.get());
    if (received >= 0) return frame_.get();
    if (received == AVERROR_EOF) return nullptr;

    // After a failure the codec may still hold part of its packet, and would refuse another until it asks.
    if (received != AVERROR(EAGAIN)) {
      packet_failed_ = true;
      if (++failures < most_failures_in_a_packet) continue;
      avcodec_flush_buffers(codec_.get());
    }
    if (draining_) return nullptr;
    send_packet(needed_from);
    failures = 0;
  }
}

const AVFrame* Decoder::next_after_jump(double needed_from) {
  avcodec_flush_buffers(codec_.get());
  packet_failed_ = false;
  draining_ = false;
  const auto damaged_before = damaged_packets_;
  const auto* frame = next(needed_from);
  damaged_packets_ = damaged_before;
  return frame;
}

bool Decoder::is_exact_at_once() const {
  constexpr int wanted = AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_INTRA_ONLY;
  const auto* codec = avcodec_descriptor_get(codec_->codec_id);
  return codec != nullptr && (codec->props & (wanted | AV_CODEC_PROP_LOSSY)) == wanted;
}

void Decoder::send_packet(double needed_from) {
  const auto is_needless = [&](const AVPacket& packet) {
    const bool is_timed = packet.pts != AV_NOPTS_VALUE && packet.duration > 0;
    const bool stands_alone = (packet.flags & AV_PKT_FLAG_KEY) != 0;
    return needed_from > 0 && is_timed && stands_alone && container_.end_of(packet) < needed_from;
  };
  const auto* packet = container_.next();
  while (packet != nullptr && is_needless(*packet)) packet = container_.next();

  draining_ = packet == nullptr;
  // A failure counts once another packet follows it, since the last is often mere padding.
  if (packet_failed_ && !draining_) ++damaged_packets_;
  const bool refused = avcodec_send_packet(codec_.get(), packet) < 0;
  packet_failed_ = refused && !draining_ && !has_tag_at(container_.bytes(), packet->pos);
}

}  // namespace earmark::audio
