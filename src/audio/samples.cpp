#include "audio/samples.hpp"

#include <algorithm>

#include "audio/converter.hpp"

namespace earmark::audio {
namespace {

constexpr int most_channels = 64;

}  // namespace

Samples::Samples(std::span<const float> samples, int channels, int rate)
    : samples_(samples), channels_(channels), rate_(rate) {
  if (channels < 1 || channels > most_channels)
    throw Error("samples must have 1 to 64 channels, as their last dimension");
  if (rate < 1) throw Error("the sample rate must be above 0");
}

double Samples::seconds() { return static_cast<double>(samples_.size()) / channels_ / rate_; }

std::size_t Samples::read(int rate, std::int64_t start, std::span<float> out) {
  // Whole seconds around the part, so that the two rates' samples coincide and the resampler has settled.
  const std::int64_t frames = std::ssize(samples_) / channels_;
  const std::int64_t margin = rate / 100;
  const auto first_second = std::max<std::int64_t>(start - margin, 0) / rate;
  const auto first = std::min(first_second * rate_, frames);
  const auto end = std::min((start + std::ssize(out) + margin) * rate_ / rate, frames);

  auto* bytes = reinterpret_cast<std::uint8_t*>(const_cast<float*>(samples_.data() + first * channels_));
  const Owned<AVFrame> frame(av_frame_alloc());
  frame->data[0] = bytes;
  frame->format = AV_SAMPLE_FMT_FLT;
  frame->sample_rate = rate_;
  frame->nb_samples = static_cast<int>(end - first);
  av_channel_layout_default(&frame->ch_layout, channels_);
  Converter converter;
  std::vector<float> mono;
  if (!converter.append(*frame, rate, mono)) throw Error("some samples are not finite numbers");
  converter.drain(mono);

  const auto part = std::span(mono).subspan(std::min(start - first_second * rate, std::ssize(mono)));
  const auto count = std::min(part.size(), out.size());
  std::copy_n(part.begin(), count, out.begin());
  return count;
}

}  // namespace earmark::audio
