#include "audio/converter.hpp"

namespace earmark::audio {
namespace {

constexpr int lowest_rate = 1000;              // Hz
constexpr int highest_rate = 12'288'000;       // Hz; DSD1024 decodes to 5.6 MHz
constexpr float largest_energy = 1e30f;        // of a frame; more would overflow later sums
constexpr double inverted_correlation = -0.3;  // below this, one channel of a pair was wired backwards
constexpr std::int64_t batch_samples = 4096;   // of output: enough rows for the kernel, and within the cache

template <class Sample>
void to_floats(const AVFrame& frame, bool planar, Matrix& channels) {
  constexpr float full_scale = std::is_integral_v<Sample> ? 1ULL << (8 * sizeof(Sample) - 1) : 1;
  constexpr float zero = std::is_unsigned_v<Sample> ? 1 : 0;
  const Index count = channels.cols();
  const Index step = planar ? 1 : channels.rows();
  for (Index channel = 0; channel < channels.rows(); ++channel) {
    const auto* plane = reinterpret_cast<const Sample*>(frame.extended_data[planar ? channel : 0]);
    const auto* in = planar ? plane : plane + channel;
    float* out = &channels(channel, 0);
    const auto convert = [&](auto stride) {
      for (Index i = 0; i < count; ++i) out[i] = static_cast<float>(in[i * stride]) / full_scale - zero;
    };
    // A constant stride lets the compiler vectorise.
    if (step == 1) {
      convert(Eigen::fix<1>);
    } else if (step == 2) {
      convert(Eigen::fix<2>);
    } else {
      convert(step);
    }
  }
}

void to_floats(const AVFrame& frame, Matrix& channels) {
  const auto format = static_cast<AVSampleFormat>(frame.format);
  const bool planar = av_sample_fmt_is_planar(format) != 0;
  channels.resize(frame.ch_layout.nb_channels, frame.nb_samples);
  switch (av_get_packed_sample_fmt(format)) {
    case AV_SAMPLE_FMT_U8:
      return to_floats<std::uint8_t>(frame, planar, channels);
    case AV_SAMPLE_FMT_S16:
      return to_floats<std::int16_t>(frame, planar, channels);
    case AV_SAMPLE_FMT_S32:
      return to_floats<std::int32_t>(frame, planar, channels);
    case AV_SAMPLE_FMT_S64:
      return to_floats<std::int64_t>(frame, planar, channels);
    case AV_SAMPLE_FMT_FLT:
      return to_floats<float>(frame, planar, channels);
    case AV_SAMPLE_FMT_DBL:
      return to_floats<double>(frame, planar, channels);
    default:
      throw Error("its samples are in an unknown format");
  }
}

/// Each channel's share in one side of FFmpeg's usual downmix to stereo, which cannot clip. Channels with no
/// known places take turns.
Vector shares_in(Side side, const AVChannelLayout& given) {
  constexpr double half_power = 0.7071;  // for the centre and the surround channels
  constexpr int most_placed = 8;
  const int row = side == Side::left ? 0 : 1;
  const int count = given.nb_channels;
  if (count == 1) return Vector::Ones(1);

  Vector shares = Vector::Zero(count);
  if (count > 2 && count <= most_placed) {
    AVChannelLayout stereo;
    av_channel_layout_default(&stereo, 2);
    AVChannelLayout layout = given;
    if (layout.order != AV_CHANNEL_ORDER_NATIVE) av_channel_layout_default(&layout, count);
    constexpr Index stride = 64;  // FFmpeg goes through a square of this size, whatever the layouts
    std::vector<double> matrix(stride * stride);
    if (swr_build_matrix2(&layout, &stereo, half_power, half_power, 0, 1, 1, matrix.data(), stride,
                          AV_MATRIX_ENCODING_NONE, nullptr) == 0) {
      for (Index i = 0; i < count; ++i) shares[i] = static_cast<float>(matrix[row * stride + i]);
      return shares;
    }
  }
  for (Index i = row; i < count; i += 2) shares[i] = 1;
  return shares / shares.sum();
}

}  // namespace

/// Mixes the frame down into mono_. False if its samples are not finite.
bool Converter::mix(const AVFrame& frame) {
  to_floats(frame, channels_);
  const float energy = channels_.squaredNorm();
  if (std::isnan(energy) || energy >= largest_energy) {
    mono_.setZero(channels_.cols());
    return false;
  }
  if (side_ != Side::both) {
    const Vector shares = shares_in(side_, frame.ch_layout);
    mono_.setZero(channels_.cols());
    for (Index channel = 0; channel < channels_.rows(); ++channel) {
      mono_ += shares[channel] * channels_.row(channel);
    }
    return true;
  }
  if (channels_.rows() == 2) {
    const auto left = channels_.row(0);
    const auto right = channels_.row(1);
    stereo_agreement_ += left.dot(right);
    stereo_energy_ += energy / 2;
    const float polarity = stereo_agreement_ < inverted_correlation * stereo_energy_ ? -1 : 1;
    mono_ = 0.5f * (left + polarity * right);
    return true;
  }
  const float share = 1 / static_cast<float>(channels_.rows());
  mono_ = share * channels_.row(0);
  for (Index channel = 1; channel < channels_.rows(); ++channel) mono_ += share * channels_.row(channel);
  return true;
}

void Converter::set_rates(int in_rate, int out_rate) {
  if (in_rate < lowest_rate || in_rate > highest_rate) {
    throw Error("its sample rate of " + std::to_string(in_rate) + " Hz is outside 1 kHz to 12 MHz");
  }
  if (dsp::Resampler::suits(in_rate, out_rate)) {
    resampler_.emplace(in_rate, out_rate);
  } else {
    auto* resampler = ffmpeg_resampler_.get();
    AVChannelLayout mono;
    av_channel_layout_default(&mono, 1);
    swr_alloc_set_opts2(&resampler, &mono, AV_SAMPLE_FMT_FLTP, out_rate, &mono, AV_SAMPLE_FMT_FLTP, in_rate,
                        0, nullptr);
    check(swr_init(resampler), "it cannot be resampled");
  }
  in_rate_ = in_rate;
  out_rate_ = out_rate;
}

bool Converter::append(const AVFrame& frame, int rate, std::vector<float>& out) {
  if (frame.nb_samples <= 0 || frame.ch_layout.nb_channels <= 0) return true;
  if (frame.sample_rate != in_rate_ || rate != out_rate_) {
    drain(out);
    set_rates(frame.sample_rate, rate);
  }
  const bool finite = mix(frame);
  const int dropped = std::min(skipped_, frame.nb_samples);
  skipped_ -= dropped;
  const auto samples = std::span(mono_.data(), mono_.size()).subspan(dropped);
  if (resampler_) {
    resampler_->push(samples);
    if (gathered() >= batch_samples) flush(out);
  } else {
    resample_by_ffmpeg(samples.data(), static_cast<int>(samples.size()), out);
  }
  return finite;
}

void Converter::flush(std::vector<float>& out) {
  if (resampler_) resampler_->pull(out);
}

void Converter::drain(std::vector<float>& out) {
  if (resampler_) {
    resampler_->finish(out);
  } else if (in_rate_ != 0) {
    resample_by_ffmpeg(nullptr, 0, out);
  }
  reset(skipped_);
}

void Converter::resample_by_ffmpeg(const float* samples, int count, std::vector<float>& out) {
  auto* resampler = ffmpeg_resampler_.get();
  const int room = check(swr_get_out_samples(resampler, count), "it cannot be resampled");
  const auto used = out.size();
  out.resize(used + room);
  auto* to = reinterpret_cast<std::uint8_t*>(out.data() + used);
  const auto* from = reinterpret_cast<const std::uint8_t*>(samples);
  const int made = swr_convert(resampler, &to, room, samples != nullptr ? &from : nullptr, count);
  out.resize(used + check(made, "it cannot be resampled"));
}

}  // namespace earmark::audio
