#include "dsp/spectrum.hpp"

extern "C" {
#include <libavutil/mem.h>
#include <libavutil/tx.h>
}

#include <numbers>

namespace earmark::dsp {

Spectrum::Spectrum(Vector window, int size)
    : window_(std::move(window)),
      size_(size),
      frame_(static_cast<float*>(av_calloc(size, sizeof(float))), av_free),
      bins_(static_cast<float*>(av_calloc(size + 2, sizeof(float))), av_free) {
  AVTXContext* context = nullptr;
  const float scale = 1;
  if (av_tx_init(&context, &transform_, AV_TX_FLOAT_RDFT, 0, size, &scale, 0) < 0 || !frame_ || !bins_) {
    throw std::bad_alloc();
  }
  context_.reset(context, [](AVTXContext* used) { av_tx_uninit(&used); });
}

Matrix Spectrum::power(std::span<const float> samples, Index hop) {
  const Index length = window_.size(), bins = size_ / 2 + 1;
  const Index frames = std::ssize(samples) < length ? 0 : (std::ssize(samples) - length) / hop + 1;
  Matrix power(bins, frames);
  for (Index t = 0; t < frames; ++t) {
    as_mutable_vector({frame_.get(), frame_.get() + length}) =
        as_vector(samples.subspan(t * hop, length)).cwiseProduct(window_);
    transform_(context_.get(), bins_.get(), frame_.get(), sizeof(float));
    bins_[1] = bins_[size_ + 1] =
        0;  // the first and last bins are real, and FFmpeg leaves scratch values here
    for (Index k = 0; k < bins; ++k)
      power(k, t) = bins_[2 * k] * bins_[2 * k] + bins_[2 * k + 1] * bins_[2 * k + 1];
  }
  return power;
}

Vector hann(Index length) {
  const float step = 2 * std::numbers::pi_v<float> / static_cast<float>(length);
  return Vector::NullaryExpr(length,
                             [&](Index i) { return 0.5f - 0.5f * std::cos(step * static_cast<float>(i)); });
}

}  // namespace earmark::dsp
