#include "audio/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace earmark::audio {
namespace {

constexpr double run_in_seconds = 0.12;  // for an MP3's bit reservoir, and for Opus to settle
constexpr double shortest_jump_seconds = 0.5;
constexpr double longest_seconds = 100 * 3600;
constexpr int counting_rate = 8000;  // Hz

/// A tag or a header between two joined files, which is no damage.
bool is_tag(const AVPacket& packet) {
  const std::string_view bytes(reinterpret_cast<const char*>(packet.data), packet.size);
  return bytes.starts_with("ID3") || bytes.starts_with("TAG") || bytes.starts_with("APETAGEX") ||
         bytes.starts_with("Opus");
}

}  // namespace

Recording::Recording(const std::filesystem::path& path, const std::function<void()>& alive)
    : container_(path, alive), alive_(alive) {
  open_decoder();
}

void Recording::open_decoder() {
  const auto& stream = container_.stream();
  const auto* codec = avcodec_find_decoder(stream.codecpar->codec_id);
  if (codec == nullptr)
    throw Error(fmt::format("no decoder for its codec, {}", avcodec_get_name(stream.codecpar->codec_id)));
  decoder_.reset(avcodec_alloc_context3(codec));
  check(avcodec_parameters_to_context(decoder_.get(), stream.codecpar), "its audio cannot be decoded");
  decoder_->pkt_timebase = stream.time_base;
  check(avcodec_open2(decoder_.get(), codec, nullptr), "its audio cannot be decoded");
}

void Recording::rewind() {
  container_.rewind();
  open_decoder();
  converter_.reset();
  buffer_.clear();
  buffer_start_ = 0, bad_packets_ = 0;
  from_start_ = true, ended_ = false;
}

double Recording::seconds() {
  if (!seconds_) {
    seconds_ = seeker_.timed_seconds();
    seekable_ = seconds_ > 0 && seconds_ < longest_seconds;
    buffer_.clear();
    buffer_start_ = INT64_MAX;  // so that the next read jumps back or rewinds
    if (!seekable_) {
      float none = 0;
      read(rate_ > 0 ? rate_ : counting_rate, INT64_MAX - 1, {&none, 1});
    }
  }
  return seconds_.value();
}

std::size_t Recording::read(int rate, std::int64_t start, std::span<float> out) {
  const double time = static_cast<double>(start) / rate;
  const bool behind =
      start < buffer_start_ || (rate != rate_ && (rate_ != 0 || !from_start_ || buffer_start_ != 0));
  const bool far_ahead = !behind && static_cast<double>(start - buffer_end()) > shortest_jump_seconds * rate;
  rate_ = rate;
  if (seekable_ && (behind || far_ahead) && time > shortest_jump_seconds) {
    seekable_ = jump(time);
    if (!seekable_) rewind();
  } else if (behind) {
    rewind();
  }

  const auto drop_before_start = [&] {
    const auto count = std::clamp<std::int64_t>(start - buffer_start_, 0, std::ssize(buffer_));
    if (count > 0) buffer_.erase(buffer_.begin(), buffer_.begin() + count);
    buffer_start_ += count;
  };
  do {
    drop_before_start();
  } while (buffer_.size() < out.size() && decode_more());
  drop_before_start();
  const auto count = std::min(buffer_.size(), out.size());
  std::copy_n(buffer_.begin(), count, out.begin());
  return count;
}

bool Recording::jump(double time) {
  // Some formats land late, or need a packet or two before they give sound. Those get a longer run-in.
  for (const double run_in : {run_in_seconds, 10 * run_in_seconds}) {
    if (!seeker_.seek(std::max(0.0, time - run_in))) return false;
    avcodec_flush_buffers(decoder_.get());
    const auto bad_before = bad_packets_;
    const bool decoded = decode_frame(time - run_in);
    bad_packets_ = bad_before;
    if (!decoded || frame_->pts == AV_NOPTS_VALUE) return false;
    const double landed = container_.time_of(frame_->pts);
    if (landed > time - 0.02 || landed < -1) continue;

    // Starting where the two rates' samples coincide gives the same values as decoding from the beginning.
    const int in_rate = std::max(frame_->sample_rate, 1), period = in_rate / std::gcd(in_rate, rate_);
    const auto first = std::llround(landed * in_rate);
    const int skipped = period * 50 <= in_rate ? static_cast<int>((period - first % period) % period) : 0;
    converter_.reset(skipped);
    buffer_.clear();
    converter_.append(*frame_, rate_, buffer_);
    buffer_start_ = (first + skipped) * rate_ / in_rate;
    from_start_ = ended_ = false;
    return true;
  }
  return false;
}

bool Recording::decode_frame(double needed_from) {
  for (bool flushed = false;;) {
    const int received = avcodec_receive_frame(decoder_.get(), frame_.get());
    if (received >= 0) return true;
    if (received == AVERROR_EOF || flushed) return false;
    if (received != AVERROR(EAGAIN)) ++bad_packets_;

    const auto* packet = container_.next();
    flushed = packet == nullptr;
    if (packet == nullptr) {
      bad_packets_ -= std::exchange(last_packet_bad_, false);  // tags and padding often follow the last sound
    } else if (needed_from > 0 && packet->pts != AV_NOPTS_VALUE && packet->duration > 0 &&
               (packet->flags & AV_PKT_FLAG_KEY) && container_.end_of(*packet) < needed_from) {
      continue;
    }
    last_packet_bad_ =
        avcodec_send_packet(decoder_.get(), packet) < 0 && packet != nullptr && !is_tag(*packet);
    bad_packets_ += last_packet_bad_;
  }
}

bool Recording::decode_more() {
  if (ended_) return false;
  alive_();
  const double heard_seconds = static_cast<double>(buffer_end()) / rate_;
  if (heard_seconds > longest_seconds) throw Error("longer than the limit of 100 hours");
  if (decode_frame()) {
    ++(converter_.append(*frame_, rate_, buffer_) ? good_frames_ : bad_packets_);
    return true;
  }
  if (good_frames_ == 0 && bad_packets_ > 0) throw Error("none of its audio is valid");
  converter_.drain(buffer_);
  if (from_start_) seconds_ = static_cast<double>(buffer_end()) / rate_;
  ended_ = true;
  return false;
}

std::string Recording::damage() const {
  const auto claimed = container_.claimed_seconds();
  if (seconds_ && claimed && *claimed > *seconds_ * 1.02 + 1) {
    return fmt::format("partly readable: it ends after {:.1f} of the {:.1f} s in its header", *seconds_,
                       *claimed);
  }
  if (bad_packets_ <= 0) return {};
  return fmt::format("partly readable: skipped {} damaged packet{}", bad_packets_,
                     bad_packets_ == 1 ? "" : "s");
}

}  // namespace earmark::audio
