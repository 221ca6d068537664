#include "dsp/spectrum.hpp"

extern "C" {
#include <libavutil/mem.h>
#include <libavutil/tx.h>
}

#include <algorithm>
#include <numbers>

namespace earmark::dsp {

Spectrum::Spectrum(const Vector& window, int size)
    : half_window_(window / 2),
      size_(size),
      in_(static_cast<float*>(av_calloc(size, 2 * sizeof(float))), av_free),
      out_(static_cast<float*>(av_calloc(size + 1, 2 * sizeof(float))), av_free) {
  AVTXContext* context = nullptr;
  const float scale = 1;
  if (av_tx_init(&context, &transform_, AV_TX_FLOAT_FFT, 0, size, &scale, 0) < 0 || !in_ || !out_) {
    throw std::bad_alloc();
  }
  context_.reset(context, [](AVTXContext* used) { av_tx_uninit(&used); });
}

// Two frames go through each complex transform, as its real and imaginary parts. That is twice as quick as
// FFmpeg's real transform.
Matrix Spectrum::power(std::span<const float> samples, Index hop) {
  const Index length = half_window_.size();
  const Index bins = size_ / 2 + 1;
  const Index frames = std::ssize(samples) < length ? 0 : (std::ssize(samples) - length) / hop + 1;
  Matrix power(bins, frames);
  float* in = in_.get();
  float* z = out_.get();
  for (Index t = 0; t < frames; t += 2) {
    const Index other = std::min(t + 1, frames - 1);
    const float* first = &samples[t * hop];
    const float* second = &samples[other * hop];
    const float* window = half_window_.data();
    for (Index i = 0; i < length; ++i) {
      in[2 * i] = first[i] * window[i];
      in[2 * i + 1] = second[i] * window[i];
    }
    transform_(context_.get(), z, in, 2 * sizeof(float));

    // Bin k and its mirror, size - k, separate the two frames. The mirror of bin 0 is itself.
    std::copy_n(z, 2, z + Index{2} * size_);
    for (Index k = 0; k < bins; ++k) {
      const float re = z[2 * k];
      const float im = z[2 * k + 1];
      const float mirror_re = z[2 * (size_ - k)];
      const float mirror_im = z[2 * (size_ - k) + 1];
      power(k, other) = (im + mirror_im) * (im + mirror_im) + (re - mirror_re) * (re - mirror_re);
      power(k, t) = (re + mirror_re) * (re + mirror_re) + (im - mirror_im) * (im - mirror_im);
    }
    for (const Index frame : {t, other}) {  // digital silence must not get the rounding errors of its partner
      if (std::ranges::all_of(samples.subspan(frame * hop, length), [](float x) { return x == 0; }))
        power.col(frame).setZero();
    }
  }
  return power;
}

Vector hann(Index length) {
  const float step = 2 * std::numbers::pi_v<float> / static_cast<float>(length);
  return Vector::NullaryExpr(length,
                             [&](Index i) { return 0.5f - 0.5f * std::cos(step * static_cast<float>(i)); });
}

}  // namespace earmark::dsp
