#include "audio/seeker.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace earmark::audio {
namespace {

constexpr double aim = 1.5;  // how many seconds before a time the search for it tries to land

/// How many seconds beyond a packet FFmpeg reads: ten frames of FLAC, or a page of Ogg.
constexpr double look_ahead = 1.1;

}  // namespace

Seeker::Seeker(Container& container)
    : container_(container), length_(container.claimed_seconds().value_or(0)) {
  for (const auto& page : container.sampled_pages()) {
    if (page.granule <= 0) continue;
    marks_.push_back({.position = page.position + page.size, .time = container.time_of(page.granule)});
  }
}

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
  const bool reads_all = expected <= tail_seconds || (container_.is_format("mp3") && !grid_);
  if (reads_all) {
    container_.bytes().expect({{.end = container_.bytes().size()}});
  } else {
    length_ = expected;
    expect(std::array{expected - tail_seconds}, tail_seconds);
  }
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
  length_ = end.value_or(length_);
  if (end && claimed > *end && claimed < *end + longest_untimed) return claimed;
  return end;
}

bool Seeker::seek(double time) {
  const auto timestamp = timestamp_at(time);
  if (!timestamp) return false;
  if (const auto frame = grid_ ? grid_->frame_at(*timestamp) : std::nullopt) {
    container_.note_packet(frame->position, frame->timestamp);
  }
  if (packets_carry_time() && seek_near(time)) return true;
  return container_.seek(*timestamp);
}

void Seeker::expect(std::span<const double> times, double seconds) const {
  constexpr double margin = 0.1;  // seconds, for the packets at the two ends
  const double before = packets_carry_time() ? aim : margin;
  const double after = packets_carry_time() ? look_ahead + margin : margin;
  std::vector<os::ByteRange> ranges;
  for (const double time : times) {
    ranges.push_back({.begin = likely_position(time - before),
                      .end = likely_position(time + seconds + after) + Demuxer::buffer_size});
  }
  container_.bytes().expect(ranges);
}

bool Seeker::packets_carry_time() const {
  return container_.is_format("flac") || container_.is_format("ogg") || container_.is_format("wv");
}

std::optional<std::int64_t> Seeker::timestamp_at(double time) const {
  constexpr double largest_timestamp = 1e18;  // within 64 bits
  const double ticks = (time - container_.time_of(0)) / av_q2d(container_.stream().time_base);
  if (!std::isfinite(ticks) || std::abs(ticks) >= largest_timestamp) return {};
  return std::llround(ticks);
}

std::int64_t Seeker::Span::position_at(double time) const {
  if (!(time > low.time)) return low.position;
  if (!(time < high.time)) return high.position;
  const double share = (time - low.time) / (high.time - low.time);
  return low.position + std::llround(share * static_cast<double>(high.position - low.position));
}

Seeker::Span Seeker::span_around(double time) const {
  Span span{.low = {.position = container_.first_byte(), .time = 0},
            .high = {.position = container_.bytes().size(), .time = length_}};
  for (const auto& mark : marks_) {
    if (mark.position >= span.high.position || mark.time >= span.high.time) break;
    if (mark.time < time) {
      span.low = mark;
    } else {
      span.high = mark;
    }
  }
  return span;
}

std::int64_t Seeker::likely_position(double time) const {
  const auto indexed = container_.indexed_position(timestamp_at(time).value_or(0));
  return std::min(indexed.value_or(span_around(time).position_at(time)), container_.bytes().size());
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
  constexpr double earliest = 4;  // seconds before `time`
  constexpr int most_guesses = 4;
  if (time <= aim || time >= length_) return false;
  auto span = span_around(time - aim);
  for (int i = 0; i < most_guesses; ++i) {
    const auto position = span.position_at(time - aim);
    const auto landed = land_at(position);
    if (!landed) return false;
    if (*landed > time) {
      span.high = {.position = position, .time = *landed};
    } else if (*landed <= time - earliest) {
      span.low = {.position = position, .time = *landed};
    } else {
      return true;
    }
  }
  return false;
}

/// Whether time goes back between a few places, as in files that were joined. It marks those places.
bool Seeker::starts_again() {
  constexpr int parts = 7;
  const auto first = container_.first_byte();
  const auto part = (container_.bytes().size() - first) / parts;
  const auto landing_size = span_around(0).position_at(std::min(look_ahead, length_ / parts)) - first;
  std::vector<os::ByteRange> places;
  for (int i = 1; i < parts; ++i) {
    const auto begin = first + part * i;
    places.push_back({.begin = begin, .end = begin + landing_size + Demuxer::buffer_size});
  }
  container_.bytes().expect(places);

  marks_.clear();
  for (const auto& place : places) {
    const auto time = land_at(place.begin);
    if (!time) continue;
    if (*time < (marks_.empty() ? 0 : marks_.back().time)) return true;
    marks_.push_back({.position = place.begin, .time = *time});
  }
  return false;
}

}  // namespace earmark::audio
