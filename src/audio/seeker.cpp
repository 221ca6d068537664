#include "audio/seeker.hpp"

#include <cmath>
#include <utility>

#include "audio/oddities.hpp"

namespace earmark::audio {

std::optional<double> Seeker::timed_seconds() {
  if (container_.is_format("ogg") && is_chained_ogg(container_.file())) return {};
  if (container_.is_format("flac") && starts_again()) return {};
  // An MP3 has no exact index, so FFmpeg seeks by reading all the way. A constant bit rate spares that.
  if (container_.is_format("mp3")) grid_ = Grid::find(container_);

  // Without a length to go by, every packet is read. That is quick, and leaves FFmpeg an exact index.
  const double claimed = container_.claimed_seconds().value_or(0);
  const double from = (grid_ ? container_.time_of(grid_->last_timestamp()) : claimed) - 1;
  if (from <= 0) {
    container_.rewind();
  } else if (!seek(from)) {
    return {};
  }
  std::optional<double> end;
  while (const auto* packet = container_.next()) {
    if (packet->pts == AV_NOPTS_VALUE) return {};
    if (end && std::abs(container_.time_of(packet->pts) - *end) > 1) return {};
    end = container_.end_of(*packet);
  }
  return end && claimed > *end && claimed < *end + 0.5 ? claimed : end;  // WMA does not time its last packet
}

bool Seeker::seek(double time) {
  const double timestamp = (time - container_.time_of(0)) / av_q2d(container_.stream().time_base);
  if (!(std::abs(timestamp) < 1e18)) return false;
  if (const auto frame = grid_ ? grid_->frame_at(std::llround(timestamp)) : std::nullopt)
    container_.note_packet(frame->position, frame->timestamp);
  const bool packets_carry_time = container_.is_format("flac") || container_.is_format("ogg");
  return (packets_carry_time && seek_near(time)) || container_.seek(std::llround(timestamp));
}

/// Goes to the first whole packet after a byte, and gives the time at its end.
std::optional<double> Seeker::land_at(std::int64_t position) {
  const auto* packet = container_.next_from(position) ? container_.next() : nullptr;
  if (packet == nullptr || packet->pts == AV_NOPTS_VALUE) return {};
  return container_.end_of(*packet);
}

/// By interpolation. FFmpeg's search goes on to the very packet, and so reads twice as much of the file.
bool Seeker::seek_near(double time) {
  constexpr double aim = 1.5, earliest = 4;  // seconds before `time`
  constexpr int most_guesses = 4;
  struct Mark {
    std::int64_t position;
    double time;
  };
  Mark low{container_.first_byte(), 0}, high{container_.size(), container_.claimed_seconds().value_or(0)};
  for (int i = 0; i < most_guesses && low.time < time - aim && time < high.time; ++i) {
    const double share = (time - aim - low.time) / (high.time - low.time);
    const auto position =
        low.position + std::llround(share * static_cast<double>(high.position - low.position));
    const auto landed = land_at(position);
    if (!landed) return false;
    if (*landed <= time && *landed > time - earliest) return true;
    (*landed > time ? high : low) = {position, *landed};
  }
  return false;
}

/// Whether time goes back between a few places, as in files that were joined.
bool Seeker::starts_again() {
  constexpr int parts = 7;
  const auto first = container_.first_byte(), part = (container_.size() - first) / parts;
  double latest = 0;
  for (int i = 1; i < parts; ++i) {
    const double time = land_at(first + part * i).value_or(latest);
    if (time < std::exchange(latest, time)) return true;
  }
  return false;
}

}  // namespace earmark::audio
