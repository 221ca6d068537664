#include "audio/seeker.hpp"

#include <cmath>

namespace earmark::audio {

std::optional<double> Seeker::timed_seconds() {
  constexpr double tail_seconds = 1;       // how long before the expected end reading begins
  constexpr double longest_gap = 1;        // seconds between packets; beyond it, time has started again
  constexpr double longest_untimed = 0.5;  // seconds: WMA does not time its last packet

  if ((container_.is_format("flac") || container_.is_format("wv")) && starts_again()) return {};
  // An MP3 has no exact index, so FFmpeg seeks by reading all the way. A constant bit rate spares that.
  if (container_.is_format("mp3")) grid_ = Grid::find(container_);

  // Without a length to go by, every packet is read. That is quick, and leaves FFmpeg an exact index.
  const double claimed = container_.claimed_seconds().value_or(0);
  const double expected = grid_ ? container_.time_of(grid_->last_timestamp()) : claimed;
  if (expected <= tail_seconds) {
    container_.rewind();
  } else if (!seek(expected - tail_seconds)) {
    return {};
  }
  std::optional<double> end;
  while (const auto* packet = container_.next()) {
    if (packet->pts == AV_NOPTS_VALUE) return {};
    if (end && std::abs(container_.time_of(packet->pts) - *end) > longest_gap) return {};
    end = container_.end_of(*packet);
  }
  if (end && claimed > *end && claimed < *end + longest_untimed) return claimed;
  return end;
}

bool Seeker::seek(double time) {
  constexpr double largest_timestamp = 1e18;  // within 64 bits
  const double ticks = (time - container_.time_of(0)) / av_q2d(container_.stream().time_base);
  if (!std::isfinite(ticks) || std::abs(ticks) >= largest_timestamp) return false;
  const auto timestamp = std::llround(ticks);

  if (const auto frame = grid_ ? grid_->frame_at(timestamp) : std::nullopt) {
    container_.note_packet(frame->position, frame->timestamp);
  }
  const bool packets_carry_time =
      container_.is_format("flac") || container_.is_format("ogg") || container_.is_format("wv");
  if (packets_carry_time && seek_near(time)) return true;
  return container_.seek(timestamp);
}

/// Goes to the first whole packet after a byte, and gives the time at its end.
std::optional<double> Seeker::land_at(std::int64_t position) {
  if (container_.next_from(position) == nullptr) return {};  // this one may lack its beginning
  const auto* packet = container_.next();
  if (packet == nullptr || packet->pts == AV_NOPTS_VALUE) return {};
  return container_.end_of(*packet);
}

/// An interpolation search. FFmpeg's own goes on to the very packet, and so reads twice as much of the file,
/// or for WavPack all of it.
bool Seeker::seek_near(double time) {
  constexpr double aim = 1.5;     // seconds before `time`
  constexpr double earliest = 4;  // seconds before `time`
  constexpr int most_guesses = 4;
  struct Mark {
    std::int64_t position;
    double time;
  };
  Mark low{.position = container_.first_byte(), .time = 0};
  Mark high{.position = container_.bytes().size(), .time = container_.claimed_seconds().value_or(0)};
  for (int i = 0; i < most_guesses && low.time < time - aim && time < high.time; ++i) {
    const double share = (time - aim - low.time) / (high.time - low.time);
    const auto position =
        low.position + std::llround(share * static_cast<double>(high.position - low.position));
    const auto landed = land_at(position);
    if (!landed) return false;
    if (*landed > time) {
      high = {.position = position, .time = *landed};
    } else if (*landed <= time - earliest) {
      low = {.position = position, .time = *landed};
    } else {
      return true;
    }
  }
  return false;
}

/// Whether time goes back between a few places, as in files that were joined.
bool Seeker::starts_again() {
  constexpr int parts = 7;
  const auto first = container_.first_byte();
  const auto part = (container_.bytes().size() - first) / parts;
  double latest = 0;
  for (int i = 1; i < parts; ++i) {
    const double time = land_at(first + part * i).value_or(latest);
    if (time < latest) return true;
    latest = time;
  }
  return false;
}

}  // namespace earmark::audio
