#include "net/network.hpp"

#include <numbers>

#include "base/kernel.hpp"
#include "os/files.hpp"

namespace earmark::net {
namespace {

constexpr Index width = padded_columns(frames);
constexpr Index margin = 64;  // half of the longest filter
constexpr Index stride = margin + width + margin;
constexpr Index bins = bands / 2;
constexpr Index short_taps = 7;       // frames, of the timbral and the middle layers
constexpr Index filters_at_once = 3;  // their real and imaginary rows fill one tile of the kernel

auto frames_of(Matrix& padded) { return padded.middleCols(margin, frames); }

/// Where a convolution of this many taps starts to read.
const float* first_input(const Matrix& padded, Index row, Index taps) {
  return &padded(row, margin - (taps - 1) / 2);
}

/// Half of an inverse Fourier transform: `waves` times the real or the imaginary rows of a spectrum.
void transform_back(const Matrix& waves, const float* spectrum, Matrix& out) {
  compute({.a = waves.data(),
           .a_stride = bins,
           .b = spectrum,
           .b_stride = width,
           .c = out.data(),
           .c_stride = width,
           .rows = waves.rows(),
           .columns = width,
           .depth = bins});
}

}  // namespace

Network::Network()
    : weights_(load_weights(resource_folder() / "musicnn.weights")),
      spectrum_(dsp::hann(fft_size), fft_size),
      filterbank_(dsp::slaney_bands(bands, sample_rate, fft_size)),
      input_(Matrix::Zero(bands, stride)),
      transformed_(input_),
      spectra_(2 * filters_at_once * bins, width),
      even_(bins, width),
      odd_(bins, width),
      sums_(bands, width) {
  // Each stage has a last row of ones, which stands for its dead channels.
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    const Index channels =
        i == 0 ? weights_.middle[0].kernel.cols() / short_taps - 1 : weights_.middle[i - 1].bias.size();
    stages_[i] = Matrix::Zero(channels + 1, stride);
    frames_of(stages_[i]).row(channels).setOnes();
  }
}

Matrix Network::log_mel(std::span<const float> patch) {
  std::vector<float> centred(fft_size / 2);
  centred.insert(centred.end(), patch.begin(), patch.end());
  const Matrix mel = filterbank_.apply(spectrum_.power(centred, hop));
  constexpr float compression = 10000;  // musicnn was trained on log10(1 + 10000 x)
  return (1 + compression * mel.array()).log() * std::numbers::log10e_v<float>;
}

Activations Network::run(const Matrix& log_mel) {
  frames_of(input_) = log_mel.array() * weights_.input_norm.scale[0] + weights_.input_norm.shift[0];
  compute({.a = weights_.transform.data(),
           .a_stride = bands,
           .b = &input_(0, margin),
           .b_stride = stride,
           .c = &transformed_(0, margin),
           .c_stride = stride,
           .rows = bands,
           .columns = width,
           .depth = bands});

  Index channel = 0;
  for (const auto& timbral : weights_.timbral) channel = run_timbral(timbral, channel);
  for (const auto& layer : weights_.temporal) channel = run_temporal(layer, channel);
  for (std::size_t stage = 1; stage < stages_.size(); ++stage) run_middle(stage);

  Vector pooled(pooled_size);
  Index at = 0;
  for (auto& stage : stages_) {
    for (Index row = 0; row + 1 < stage.rows(); ++row) {
      pooled[at++] = frames_of(stage).row(row).maxCoeff();
      pooled[at++] = frames_of(stage).row(row).mean();
    }
  }
  const auto& dense = weights_.dense;
  const auto& output = weights_.output;
  const Vector units =
      (pooled * dense.kernel.transpose() + dense.bias).cwiseMax(0).cwiseProduct(dense.norm.scale) +
      dense.norm.shift;
  const Vector tags = (units * output.kernel.transpose() + output.bias).array().logistic();
  return {.pooled = pooled, .units = units, .tags = tags};
}

/// Fills the first stage from `channel` on with each filter's maximum over the bands. Gives the next channel.
Index Network::run_timbral(const Weights::Timbral& timbral, Index channel) {
  const auto& [layer, cosines, sines] = timbral;
  const Index filters = layer.bias.size();
  const Index pairs = cosines.rows();
  for (Index first = 0; first < filters; first += filters_at_once) {
    const Index count = std::min(filters_at_once, filters - first);
    // Each bin's real and imaginary rows are convolved in time with the filters' spectra at that bin.
    for (Index bin = 0; bin < bins; ++bin) {
      compute({.a = &layer.kernel(2 * first, 2 * bin * short_taps),
               .a_stride = layer.kernel.cols(),
               .b = first_input(transformed_, 2 * bin, short_taps),
               .b_stride = stride,
               .c = &spectra_(bin, 0),
               .c_stride = bins * width,
               .rows = 2 * count,
               .columns = width,
               .depth = 2,
               .taps = short_taps});
    }
    for (Index i = 0; i < count; ++i) {
      transform_back(cosines, &spectra_(2 * i * bins, 0), even_);
      transform_back(sines, &spectra_((2 * i + 1) * bins, 0), odd_);
      // The two outputs at one distance from the centre are even + odd and even - odd.
      Vector highest = even_.row(0) + odd_.row(0).cwiseAbs();
      for (Index pair = 1; pair < pairs; ++pair)
        highest = highest.cwiseMax(even_.row(pair) + odd_.row(pair).cwiseAbs());
      store_first_stage(layer, first + i, highest, channel++);
    }
  }
  return channel;
}

/// The same for filters that span one band and many frames.
Index Network::run_temporal(const Weights::Layer& layer, Index channel) {
  const Index filters = layer.kernel.rows();
  const Index taps = layer.kernel.cols();
  for (Index band = 0; band < bands; ++band) {
    compute({.a = layer.kernel.data(),
             .a_stride = taps,
             .b = first_input(input_, band, taps),
             .b_stride = stride,
             .c = sums_.data(),
             .c_stride = width,
             .rows = filters,
             .columns = width,
             .depth = 1,
             .taps = taps,
             .combine = band == 0 ? Product::Combine::assign : Product::Combine::max});
  }
  for (Index filter = 0; filter < filters; ++filter)
    store_first_stage(layer, filter, sums_.row(filter), channel++);
  return channel;
}

/// The bias, the ReLU and the norm. A filter with a negative scale was negated, which `sign` undoes.
void Network::store_first_stage(const Weights::Layer& layer, Index filter, const Vector& highest,
                                Index channel) {
  const float scale = layer.norm.scale[filter];
  const float sign = std::copysign(1.0f, scale);
  frames_of(stages_[0]).row(channel) =
      (sign * highest.head(frames).array() + layer.bias[filter]).max(0) * scale + layer.norm.shift[filter];
}

void Network::run_middle(std::size_t stage) {
  const auto& [kernel, bias, norm] = weights_.middle[stage - 1];
  Matrix& in = stages_[stage - 1];
  auto out = frames_of(stages_[stage]);
  compute({.a = kernel.data(),
           .a_stride = kernel.cols(),
           .b = first_input(in, 0, short_taps),
           .b_stride = stride,
           .c = sums_.data(),
           .c_stride = width,
           .rows = kernel.rows(),
           .columns = width,
           .depth = in.rows(),
           .taps = short_taps});
  for (Index i = 0; i < kernel.rows(); ++i) {
    out.row(i) = (sums_.row(i).head(frames).array() + bias[i]).max(0) * norm.scale[i] + norm.shift[i];
  }
  // The residual connection of the last two layers.
  if (stage > 1) out.topRows(in.rows() - 1) += frames_of(in).topRows(in.rows() - 1);
}

}  // namespace earmark::net
