#include "net/network.hpp"

#include <numbers>

#include "base/kernel.hpp"
#include "os/files.hpp"

namespace earmark::net {
namespace {

constexpr Index width = padded_columns(frames);
constexpr Index margin = kernel_columns;
constexpr Index stride = margin + width + margin;
// An odd number of cache lines, so that rows seldom evict each other.
constexpr Index product_stride = width + kernel_columns;
constexpr Index short_taps = 7;       // frames, of the timbral and the middle layers
constexpr Index filters_at_once = 6;  // they fill one tile of the kernel
constexpr Index half_of_bands = bands / 2;

using Keep = dsp::Fourier::Output::Keep;

auto frames_of(Matrix& padded) { return padded.middleCols(margin, frames); }

/// Where a convolution along time starts to read.
const float* first_input(const Matrix& padded, Index row) { return &padded(row, margin - short_taps / 2); }

}  // namespace

Matrix log_of(const MatrixView& mel) { return mel.array().log() * std::numbers::log10e_v<float>; }

Network::Network()
    : weights_(load_weights(resource_folder() / "musicnn.weights")),
      spectrum_(dsp::hann(fft_size), fft_size),
      filterbank_(dsp::slaney_bands(bands, sample_rate, fft_size)),
      input_(Matrix::Zero(2 * bands, stride)),
      band_spectra_(input_),
      input_by_frame_(Matrix::Zero(circle, bands)),
      frame_spectra_(circle, bands),
      products_(filters_at_once * bands, product_stride),
      sums_(bands, width) {
  // Each stage has a last row of ones, which stands for its dead channels.
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    const Index channels =
        i == 0 ? weights_.middle[0].kernel.cols() / short_taps - 1 : weights_.middle[i - 1].bias.size();
    stages_[i] = Matrix::Zero(channels + 1, stride);
    frames_of(stages_[i]).row(channels).setOnes();
  }
}

Matrix Network::mel(std::span<const float> patch) {
  std::vector<float> centred(fft_size / 2);
  centred.insert(centred.end(), patch.begin(), patch.end());
  Matrix powers = filterbank_.apply(spectrum_.power(centred, hop));
  constexpr float compression = 10000;  // musicnn was trained on log10(1 + 10000 x)
  powers = 1 + compression * powers.array();
  return powers;
}

Activations Network::run(const Matrix& log_mel) {
  const auto& norm = weights_.input_norm;
  frames_of(input_).topRows(bands) = log_mel.array() * norm.scale[0] + norm.shift[0];
  transform_input();

  Index channel = 0;
  for (std::size_t i = 0; i < timbral_widths.size(); ++i) {
    channel = run_timbral(weights_.timbral[i], timbral_widths[i], channel);
  }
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

/// The first stage's filters are long, so they are applied as products of spectra.
void Network::transform_input() {
  over_bands_.transform(
      {.real = &input_(0, margin), .imaginary = &input_(bands, margin), .stride = stride, .columns = width},
      {.real = &band_spectra_(0, margin),
       .imaginary = &band_spectra_(1, margin),
       .stride = 2 * stride,
       .rows = bands});

  input_by_frame_.topRows(frames) = frames_of(input_).topRows(bands).transpose();
  over_frames_.transform({.real = &input_by_frame_(0, 0),
                          .imaginary = &input_by_frame_(0, half_of_bands),
                          .stride = bands,
                          .columns = half_of_bands},
                         {.real = frame_spectra_.row(0),
                          .imaginary = frame_spectra_.row(0) + half_of_bands,
                          .stride = bands,
                          .rows = circle});
}

/// Fills the first stage from `channel` on with each filter's maximum over the bands. Gives the next channel.
Index Network::run_timbral(const Weights::Layer& layer, Index filter_width, Index channel) {
  for (Index first = 0; first < layer.kernel.rows(); first += filters_at_once) {
    const Index count = std::min(filters_at_once, layer.kernel.rows() - first);
    // Each bin's real and imaginary rows are convolved in time with the filters' spectra at that bin.
    for (Index bin = 0; bin < bands; ++bin) {
      compute({.a = &layer.kernel(first, 2 * bin * short_taps),
               .a_stride = layer.kernel.cols(),
               .b = first_input(band_spectra_, 2 * bin),
               .b_stride = stride,
               .c = products_.row(bin * count),
               .c_stride = product_stride,
               .rows = count,
               .columns = width,
               .depth = 2,
               .taps = short_taps});
    }
    for (Index i = 0; i < count; i += 2) {
      back_to_bands_.transform({.real = products_.row(i),
                                .imaginary = products_.row(i + 1),
                                .stride = count * product_stride,
                                .columns = width},
                               {.real = &sums_(first + i, 0),
                                .imaginary = &sums_(first + i + 1, 0),
                                .rows = bands - filter_width + 1,
                                .keep = Keep::column_maxima});
    }
  }
  return store_first_stage(layer, channel);
}

/// The same for filters that span one band and many frames.
Index Network::run_temporal(const Weights::Layer& layer, Index channel) {
  for (Index filter = 0; filter < layer.kernel.rows(); ++filter) {
    back_to_frames_.transform({.real = frame_spectra_.row(0),
                               .imaginary = frame_spectra_.row(0) + half_of_bands,
                               .stride = bands,
                               .columns = half_of_bands,
                               .gains = &layer.kernel(filter, 0)},
                              {.real = &sums_(filter, 0), .rows = frames, .keep = Keep::row_maxima});
  }
  return store_first_stage(layer, channel);
}

/// The bias, the ReLU and the norm of sums_. A filter with a negative scale was negated, which `sign` undoes.
Index Network::store_first_stage(const Weights::Layer& layer, Index channel) {
  for (Index filter = 0; filter < layer.bias.size(); ++filter) {
    const auto highest = sums_.row(filter).head(frames).array();
    const float scale = layer.norm.scale[filter];
    const float sign = std::copysign(1.0f, scale);
    frames_of(stages_[0]).row(channel++) =
        (sign * highest + layer.bias[filter]).max(0) * scale + layer.norm.shift[filter];
  }
  return channel;
}

void Network::run_middle(std::size_t stage) {
  const auto& [kernel, bias, norm] = weights_.middle[stage - 1];
  Matrix& in = stages_[stage - 1];
  auto out = frames_of(stages_[stage]);
  compute({.a = kernel.data(),
           .a_stride = kernel.cols(),
           .b = first_input(in, 0),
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
