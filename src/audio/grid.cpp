#include "audio/grid.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <cmath>

namespace earmark::audio {
namespace {

constexpr int header_size = 3;
constexpr int smallest_frame = 20;  // bytes
constexpr int slack = 2;            // bytes: encoders pad some frames to keep the rate exact

/// The bits that all frames share: the sync word, the version, the bit rate and the sample rate.
std::uint32_t shared_bits(std::string_view frame) {
  constexpr std::uint32_t padding_and_private_bits = 3;
  return AV_RB24(frame.data()) & ~padding_and_private_bits;
}

}  // namespace

Grid::Grid(const Container& container, const AVPacket& packet)
    : bytes_(container.bytes()),
      first_{.position = packet.pos, .timestamp = packet.pts},
      frame_ticks_(packet.duration),
      frame_bytes_(static_cast<double>(container.stream().codecpar->bit_rate) / 8 *
                   static_cast<double>(frame_ticks_) * av_q2d(container.stream().time_base)),
      header_(shared_bits(bytes_of(packet))) {}

std::optional<Grid> Grid::find(Container& container) {
  const auto* packet = container.next();
  if (packet == nullptr || packet->size < smallest_frame) return {};
  if (packet->pts == AV_NOPTS_VALUE || packet->duration <= 0) return {};
  const Grid grid(container, *packet);
  if (std::abs(grid.frame_bytes_ - packet->size) > slack) return {};

  constexpr int parts = 9;
  const auto last = grid.last_timestamp();
  std::vector<std::int64_t> probes;
  for (int i = 1; i < parts; ++i) probes.push_back(packet->pts + (last - packet->pts) / parts * i);
  const auto second = std::llround(1 / av_q2d(container.stream().time_base));
  probes.push_back(last - second);

  std::vector<os::ByteRange> places;
  for (const auto timestamp : probes) places.push_back(grid.place_of(timestamp));
  grid.bytes_.expect(places);
  for (const auto timestamp : probes) {
    if (!grid.frame_at(timestamp)) return {};
  }
  return grid;
}

std::int64_t Grid::frames_before(std::int64_t timestamp) const {
  return (timestamp - first_.timestamp) / frame_ticks_;
}

/// The bytes among which the header of the frame that plays then should be.
os::ByteRange Grid::place_of(std::int64_t timestamp) const {
  const auto at =
      first_.position + std::llround(static_cast<double>(frames_before(timestamp)) * frame_bytes_);
  return {.begin = at - slack, .end = at + slack + header_size};
}

std::optional<Grid::Frame> Grid::frame_at(std::int64_t timestamp) const {
  const auto place = place_of(timestamp);
  const auto around = bytes_.bytes_at(place.begin, place.end - place.begin);
  for (int i = 0; i + header_size <= std::ssize(around); ++i) {
    if (shared_bits(std::string_view(around).substr(i)) != header_) continue;
    return Frame{.position = place.begin + i,
                 .timestamp = first_.timestamp + frames_before(timestamp) * frame_ticks_};
  }
  return {};
}

std::int64_t Grid::last_timestamp() const {
  const auto frames = std::llround(static_cast<double>(bytes_.size() - first_.position) / frame_bytes_);
  return first_.timestamp + frames * frame_ticks_;
}

}  // namespace earmark::audio
