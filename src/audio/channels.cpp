#include "audio/channels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "audio/outer_tags.hpp"
#include "audio/seeker.hpp"

namespace earmark::audio {
namespace {

constexpr int lowest_rate = 1000;      // Hz
constexpr int highest_rate = 192'000;  // Hz
constexpr float largest_sample = 1e5;  // 100 dB over full scale
constexpr double run_in = 1.2;         // seconds, in which a decoder settles after a jump

/// A layout that owns no memory, and names its channels if their number has a usual meaning.
AVChannelLayout plain_layout(const AVChannelLayout& given) {
  if (given.order == AV_CHANNEL_ORDER_NATIVE && given.nb_channels > 2) return given;
  AVChannelLayout layout;
  av_channel_layout_default(&layout, given.nb_channels);
  return layout;
}

Speaker speaker_at(const AVChannelLayout& layout, int index) {
  switch (av_channel_layout_channel_from_index(&layout, index)) {
    case AV_CHAN_FRONT_CENTER:
    case AV_CHAN_BACK_CENTER:
      return Speaker::centre;
    case AV_CHAN_LOW_FREQUENCY:
    case AV_CHAN_LOW_FREQUENCY_2:
      return Speaker::subwoofer;
    case AV_CHAN_BACK_LEFT:
    case AV_CHAN_SIDE_LEFT:
      return Speaker::left_surround;
    case AV_CHAN_BACK_RIGHT:
    case AV_CHAN_SIDE_RIGHT:
      return Speaker::right_surround;
    default:
      return index % 2 == 0 ? Speaker::left : Speaker::right;
  }
}

}  // namespace

Channels::Channels(const Extent& file, double start, double end) {
  open(without_tags(file));
  const auto* codec = avcodec_descriptor_get(container_.value().stream().codecpar->codec_id);
  is_lossless_ = codec != nullptr && (codec->props & AV_CODEC_PROP_LOSSLESS) != 0;

  const auto* frame = start > run_in ? jump(start) : nullptr;
  const double landed = frame != nullptr ? container_.value().time_of(frame->pts) : 0;
  if (frame == nullptr) frame = next_frame();
  if (frame == nullptr) return;

  rate_ = std::clamp(frame->sample_rate, lowest_rate, highest_rate);
  layout_ = plain_layout(frame->ch_layout);
  for (int i = 0; i < layout_.nb_channels; ++i) speakers_.push_back(speaker_at(layout_, i));
  append(*frame);

  frames_left_ = std::llround((start - landed) * rate_);
  while (!read(rate_).empty()) continue;
  frames_left_ = end > 0 ? std::llround((end - start) * rate_) : std::numeric_limits<std::int64_t>::max();
}

void Channels::open(const Extent& bytes) {
  decoder_.reset();
  container_.emplace(bytes);
  decoder_.emplace(*container_);
  rest_ = bytes;
}

/// A frame from a little before `time`. If there is none, the file is back at its start.
const AVFrame* Channels::jump(double time) {
  auto& container = container_.value();
  Seeker seeker(container);
  if (seeker.timed_seconds() > time && seeker.seek(time - run_in)) {
    const auto* frame = decoder_.value().next_after_jump(time - run_in);
    if (frame != nullptr && frame->pts != AV_NOPTS_VALUE && container.time_of(frame->pts) <= time)
      return frame;
  }
  open(rest_.value());
  return nullptr;
}

/// Null at the end of the last part that can be read.
const AVFrame* Channels::next_frame() {
  while (decoder_) {
    rest_.value().say_alive();
    if (const auto* frame = decoder_->next()) {
      if (frame->nb_samples > 0 && frame->ch_layout.nb_channels > 0) return frame;
      continue;
    }
    const auto own_size = container_.value().bytes().size();
    decoder_.reset();
    if (own_size == 0 || own_size >= rest_.value().size()) break;
    try {
      open(without_tags(rest_.value().from(own_size)));
    } catch (const SystemError&) {
      throw;
    } catch (const Error&) {  // it only looked like a file
      break;
    }
  }
  return nullptr;
}

void Channels::append(const AVFrame& frame) {
  constexpr auto failure = "its channels cannot be converted";
  auto* converter = converter_.get();
  const Format format{
      .rate = frame.sample_rate, .sample_type = frame.format, .channels = frame.ch_layout.nb_channels};
  if (format != format_) {
    auto layout = plain_layout(frame.ch_layout);
    check(swr_alloc_set_opts2(&converter, &layout_, AV_SAMPLE_FMT_FLT, rate_, &layout,
                              static_cast<AVSampleFormat>(frame.format), frame.sample_rate, 0, nullptr),
          failure);
    check(swr_init(converter), failure);
    format_ = format;
  }
  const int room = check(swr_get_out_samples(converter, frame.nb_samples), failure);
  const auto used = buffer_.size();
  buffer_.resize(used + room * speakers_.size());
  auto* to = reinterpret_cast<std::uint8_t*>(buffer_.data() + used);
  auto* from = const_cast<const std::uint8_t**>(frame.extended_data);
  const int made = check(swr_convert(converter, &to, room, from, frame.nb_samples), failure);
  buffer_.resize(used + made * speakers_.size());
  for (auto& sample : std::span(buffer_).subspan(used))
    sample = std::abs(sample) < largest_sample ? sample : 0;
}

std::span<const float> Channels::read(std::int64_t frames) {
  buffer_.erase(buffer_.begin(), buffer_.begin() + given_);
  const auto wanted = std::min(frames, frames_left_) * std::ssize(speakers_);
  while (std::ssize(buffer_) < wanted) {
    const auto* frame = next_frame();
    if (frame == nullptr) break;
    append(*frame);
  }
  given_ = std::min<std::int64_t>(wanted, std::ssize(buffer_));
  if (given_ > 0) frames_left_ -= given_ / std::ssize(speakers_);
  return std::span(buffer_).first(given_);
}

}  // namespace earmark::audio
