#include "audio/grid.hpp"

#include <unistd.h>

#include <cmath>

namespace earmark::audio {
namespace {

constexpr int header_size = 3;
constexpr int slack = 2;  // bytes: encoders pad some frames to keep the rate exact

/// The bits that all frames share: the sync word, the version, the bit rate and the sample rate.
std::uint32_t header_at(const std::uint8_t* bytes) {
  return bytes[0] << 16 | bytes[1] << 8 | (bytes[2] & 0xfc);
}

}  // namespace

Grid::Grid(const Container& container, const AVPacket& packet)
    : container_(&container),
      first_{packet.pos, packet.pts},
      ticks_(packet.duration),
      bytes_(static_cast<double>(container.stream().codecpar->bit_rate) / 8 * static_cast<double>(ticks_) *
             av_q2d(container.stream().time_base)),
      header_(header_at(packet.data)) {}

std::optional<Grid> Grid::find(Container& container) {
  constexpr int parts = 9;
  const auto* packet = container.next();
  if (packet == nullptr || packet->size < 10 * slack || packet->pts == AV_NOPTS_VALUE ||
      packet->duration <= 0)
    return {};
  const Grid grid(container, *packet);
  if (std::abs(grid.bytes_ - packet->size) > slack) return {};
  for (int i = 1; i < parts; ++i) {
    if (!grid.frame_at(packet->pts + (grid.last_timestamp() - packet->pts) / parts * i)) return {};
  }
  return grid;
}

std::optional<Grid::Frame> Grid::frame_at(std::int64_t timestamp) const {
  const auto frames = (timestamp - first_.timestamp) / ticks_;
  const auto from = first_.position + std::llround(static_cast<double>(frames) * bytes_) - slack;
  std::uint8_t bytes[2 * slack + header_size];
  if (pread(container_->file().get(), bytes, sizeof bytes, from) < std::ssize(bytes)) return {};
  for (int i = 0; i <= 2 * slack; ++i) {
    if (header_at(bytes + i) == header_) return Frame{from + i, first_.timestamp + frames * ticks_};
  }
  return {};
}

std::int64_t Grid::last_timestamp() const {
  return first_.timestamp +
         std::llround(static_cast<double>(container_->size() - first_.position) / bytes_) * ticks_;
}

}  // namespace earmark::audio
