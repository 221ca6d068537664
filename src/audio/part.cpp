#include "audio/part.hpp"

#include <algorithm>
#include <numeric>

namespace earmark::audio {
namespace {

constexpr double longest_seconds = 100 * 3600;
constexpr double shortest_jump_seconds = 0.5;
constexpr int counting_rate = 8000;  // Hz, for decoding only to find the length

/// In seconds. The first is for an MP3's bit reservoir, and for Opus to settle. The second is for formats
/// that land late, or need a packet or two before they give sound.
constexpr double run_ins[] = {0.12, 1.2};

}  // namespace

void check_length(double seconds) {
  if (seconds > longest_seconds) throw Error("longer than the limit of 100 hours");
}

void Damage::add(const Damage& later) {
  if (later.missing_seconds) missing_seconds = later.missing_seconds;
  ends_inside_page = later.ends_inside_page;
  packets = std::max(packets, later.packets);
}

double Part::seconds() {
  if (seconds_) return *seconds_;
  const auto timed = seeker_.timed_seconds();
  container_moved_ = true;
  seekable_ = timed > 0 && timed < longest_seconds;
  if (!seekable_) {
    seconds_ = decode_to_end(0);
  } else if (container_.claimed_seconds() > *timed + shortest_jump_seconds) {
    // It is cut short, or else its last packet is long and gives no duration.
    seconds_ = decode_to_end(*timed);
  } else {
    seconds_ = timed;
  }
  return *seconds_;
}

/// Decodes from about `time` on, keeping nothing, and gives the time of the end.
double Part::decode_to_end(double time) {
  const int rate = rate_ > 0 ? rate_ : counting_rate;
  go_to(rate, std::llround(time * rate));
  while (decode_more()) drop_before(buffer_end());
  return static_cast<double>(buffer_end()) / rate;
}

std::size_t Part::read(int rate, std::int64_t start, std::span<float> out) {
  if (is_far_ahead(rate, start)) seconds();  // which finds out whether it can seek
  go_to(rate, start);
  drop_before(start);
  const auto end = start + std::ssize(out);
  while (buffer_end() + converter_.gathered() < end && decode_more()) drop_before(start);
  converter_.flush(buffer_);
  drop_before(start);
  const auto count = std::min(buffer_.size(), out.size());
  std::copy_n(buffer_.begin(), count, out.begin());
  return count;
}

void Part::expect(std::span<const double> starts, double seconds) {
  if (!seekable_) return;
  std::vector<double> jumps;
  for (const double start : starts) jumps.push_back(start - run_ins[0]);
  seeker_.expect(jumps, run_ins[0] + seconds);
}

bool Part::is_far_ahead(int rate, std::int64_t start) const {
  return static_cast<double>(start - buffer_end()) > shortest_jump_seconds * rate;
}

/// Jumps or rewinds, unless decoding on from the buffer soon comes to sample `start`.
void Part::go_to(int rate, std::int64_t start) {
  constexpr double opening_seconds = 5;  // a jump may fail here and work later, as nothing lies before it
  const double time = static_cast<double>(start) / rate;
  const bool must_go_back = container_moved_ || start < buffer_start_ || (rate_ != 0 && rate != rate_);
  rate_ = rate;

  if (seekable_ && (must_go_back || is_far_ahead(rate, start)) && time > shortest_jump_seconds) {
    if (jump(time)) return;
    seekable_ = time < opening_seconds;
    rewind();
  } else if (must_go_back) {
    rewind();
  }
}

void Part::rewind() {
  container_.rewind();
  decoder_.emplace(container_);
  converter_.reset();
  buffer_.clear();
  buffer_start_ = 0;
  invalid_frames_ = 0;
  container_moved_ = false;
  from_start_ = true;
  ended_ = false;
}

bool Part::jump(double time) {
  constexpr double resampler_run_in = 0.02;  // seconds
  constexpr double earliest_time = -1;       // seconds; a codec's delay is less
  for (const double run_in : run_ins) {
    if (!seeker_.seek(std::max(0.0, time - run_in))) return false;
    const bool can_start_late = run_in == run_ins[0] && decoder_->is_exact_at_once();
    const auto* frame = decoder_->next_after_jump(time - (can_start_late ? 2 * resampler_run_in : run_in));
    if (frame == nullptr || frame->pts == AV_NOPTS_VALUE) return false;
    const double landed = container_.time_of(frame->pts);
    if (landed > time - resampler_run_in || landed < earliest_time) continue;
    start_buffer(*frame, landed);
    return true;
  }
  return false;
}

/// Begins the buffer anew, with a frame that plays at `time`.
void Part::start_buffer(const AVFrame& frame, double time) {
  // Starting where the two rates' samples coincide gives the same values as decoding from the beginning.
  constexpr int fewest_periods_a_second = 50;  // so that one fits in the resampler's run-in
  const int in_rate = std::max(frame.sample_rate, 1);
  const int periods_a_second = std::gcd(in_rate, rate_);
  const int period = periods_a_second >= fewest_periods_a_second ? in_rate / periods_a_second : 1;
  const auto first = std::llround(time * in_rate);
  const auto skipped = static_cast<int>((period - first % period) % period);

  converter_.reset(skipped);
  buffer_.clear();
  converter_.append(frame, rate_, buffer_);
  buffer_start_ = (first + skipped) * rate_ / in_rate;
  container_moved_ = false;
  from_start_ = false;
  ended_ = false;
}

/// Adds a frame to the buffer. False at the end.
bool Part::decode_more() {
  if (ended_) return false;
  container_.bytes().say_alive();
  check_length(static_cast<double>(buffer_end()) / rate_);
  if (const auto* frame = decoder_->next()) {
    if (converter_.append(*frame, rate_, buffer_)) {
      has_valid_frame_ = true;
    } else {
      ++invalid_frames_;
    }
    return true;
  }
  if (!has_valid_frame_ && damage().packets > 0) throw Error("none of its audio is valid");
  converter_.drain(buffer_);
  if (from_start_) seconds_ = static_cast<double>(buffer_end()) / rate_;
  ended_ = true;
  return false;
}

void Part::drop_before(std::int64_t sample) {
  const auto count = std::clamp<std::int64_t>(sample - buffer_start_, 0, std::ssize(buffer_));
  buffer_.erase(buffer_.begin(), buffer_.begin() + count);
  buffer_start_ += count;
}

Damage Part::damage() const {
  // Headers are often a little out: by up to this share of the length, and this many seconds more.
  constexpr double loose_share = 0.02;
  constexpr double loose_seconds = 1;
  Damage damage{.ends_inside_page = container_.ends_inside_page(),
                .packets = decoder_->damaged_packets() + invalid_frames_};
  if (seconds_) {
    const double missing = container_.claimed_seconds().value_or(0) - *seconds_;
    damage.missing_seconds = missing > loose_share * *seconds_ + loose_seconds ? missing : 0;
  }
  return damage;
}

}  // namespace earmark::audio
