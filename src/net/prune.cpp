#include <algorithm>
#include <complex>
#include <numbers>
#include <vector>

#include "base/indices.hpp"
#include "net/shape.hpp"
#include "net/weights.hpp"

namespace earmark::net {
namespace {

using Source = Checkpoint::Layer;

constexpr float live_norm = 1e-4f;  // live filters have a norm above 5e-3, and dead ones below 2e-6

/// Multiplying a spectrum by this correlates its signal with the weights, of which the one at `centre` lies
/// on the output. It includes the scale of the inverse transform.
Eigen::RowVectorXcf correlation_gains(const Eigen::RowVectorXf& weights, Index centre, Index size) {
  return Eigen::RowVectorXcf::NullaryExpr(size, [&](Index bin) {
    const double frequency = 2 * std::numbers::pi * static_cast<double>(bin) / static_cast<double>(size);
    std::complex<double> gain;
    for (Index i = 0; i < weights.size(); ++i) {
      gain += std::polar(1.0, frequency * static_cast<double>(i - centre)) * double{weights[i]};
    }
    return std::complex<float>(gain / static_cast<double>(size));
  });
}

/// The channels between two layers: the live ones in the order that they are kept, and what the others hold.
struct Channels {
  Indices live;
  Vector constants;  ///< zero for a live channel

  void append(const Channels& more) {
    for (const Index channel : more.live) live.push_back(constants.size() + channel);
    constants = (Vector(constants.size() + more.constants.size()) << constants, more.constants).finished();
  }
};

Channels outputs_of(const Source& layer) {
  Channels out{.constants = layer.bias.cwiseMax(0).cwiseProduct(layer.norm.scale) + layer.norm.shift};
  for (Index filter = 0; filter < layer.kernel.cols(); ++filter) {
    if (layer.kernel.col(filter).norm() <= live_norm) continue;
    out.live.push_back(filter);
    out.constants[filter] = 0;
  }
  return out;
}

Weights::Layer kept(const Source& layer, const Indices& filters) {
  const Matrix kernel = layer.kernel(Eigen::all, filters).transpose();
  // Training left denormal weights, which are slow to multiply.
  constexpr float least_weight = 1e-20f;
  return {.kernel = (kernel.array().abs() < least_weight).select(0, kernel),
          .bias = layer.bias(filters),
          .norm = {.scale = layer.norm.scale(filters), .shift = layer.norm.shift(filters)}};
}

/// The live filters, each negated if its scale is negative.
Weights::Layer front_layer(const Source& source) {
  auto layer = kept(source, outputs_of(source).live);
  layer.kernel.array().colwise() *= layer.norm.scale.transpose().array().sign();
  return layer;
}

Weights::Layer timbral_layer(const Source& source) {
  auto layer = front_layer(source);
  const Index taps = source.taps;
  const Index filters = layer.kernel.rows();
  Matrix spectra = Matrix::Zero(filters + filters % 2, 2 * taps * bands);
  for (Index filter = 0; filter < filters; ++filter) {
    const Index real_row = filter / 2 * 2;
    const auto part = filter == real_row ? std::complex<float>(1, 0) : std::complex<float>(0, 1);
    for (Index tap = 0; tap < taps; ++tap) {
      const auto weights = layer.kernel.row(filter).segment(tap * source.inputs, source.inputs);
      const auto gains = correlation_gains(weights, 0, bands);
      for (Index bin = 0; bin < bands; ++bin) {
        const Index real = 2 * bin * taps + tap;
        const Index imaginary = real + taps;
        const auto gain = part * gains[bin];
        // A complex product, as a real matrix of two by two.
        spectra(real_row, real) += gain.real();
        spectra(real_row, imaginary) -= gain.imag();
        spectra(real_row + 1, real) += gain.imag();
        spectra(real_row + 1, imaginary) += gain.real();
      }
    }
  }
  layer.kernel = spectra;
  return layer;
}

Weights::Layer temporal_layer(const Source& source) {
  auto layer = front_layer(source);
  Matrix spectra(layer.kernel.rows(), 2 * circle);
  for (Index filter = 0; filter < spectra.rows(); ++filter) {
    const auto gains = correlation_gains(layer.kernel.row(filter), (source.taps - 1) / 2, circle);
    for (Index bin = 0; bin < circle; ++bin) {
      spectra(filter, 2 * bin) = gains[bin].real();
      spectra(filter, 2 * bin + 1) = gains[bin].imag();
    }
  }
  layer.kernel = spectra;
  return layer;
}

/// The dead inputs become one, whose weights are the sum of theirs times their constants.
Weights::Layer middle_layer(const Source& source, const Channels& in, const Indices& filters) {
  auto layer = kept(source, filters);
  const Index count = std::ssize(in.live);
  Matrix kernel(layer.kernel.rows(), (count + 1) * source.taps);
  for (Index tap = 0; tap < source.taps; ++tap) {
    const auto inputs = layer.kernel.middleCols(tap * source.inputs, source.inputs);
    for (Index i = 0; i < count; ++i) kernel.col(i * source.taps + tap) = inputs.col(in.live[i]);
    kernel.col(count * source.taps + tap) = inputs.lazyProduct(in.constants.transpose());
  }
  layer.kernel = kernel;
  return layer;
}

/// The norm before it is folded into its weights, and the dead inputs into its bias.
Weights::Layer dense_layer(const Checkpoint& checkpoint, const Channels& in) {
  const Indices units = first_indices(unit_count);
  Indices pooled;
  for (const Index channel : in.live) pooled.insert(pooled.end(), {2 * channel, 2 * channel + 1});
  const auto& [scale, shift] = checkpoint.pooled_norm;
  const Vector constants = Vector::NullaryExpr(scale.size(), [&](Index i) { return in.constants[i / 2]; });

  auto layer = kept(checkpoint.dense, units);
  layer.bias += (constants.cwiseProduct(scale) + shift).lazyProduct(layer.kernel.transpose());
  layer.kernel.array().rowwise() *= scale.array();
  layer.kernel = layer.kernel(Eigen::all, pooled).eval();
  return layer;
}

}  // namespace

Weights prune(const Checkpoint& checkpoint) {
  const auto& front = checkpoint.front;
  const auto& middle = checkpoint.middle;
  Channels first;
  for (const auto& layer : front) first.append(outputs_of(layer));
  const Channels second = outputs_of(middle[0]);

  // The last two stages keep every channel. Those that get a live input added to them come first.
  Channels residual{.live = second.live, .constants = Vector::Zero(second.constants.size())};
  for (Index channel = 0; channel < second.constants.size(); ++channel) {
    if (std::ranges::count(second.live, channel) == 0) residual.live.push_back(channel);
  }
  Channels all = first;
  for (const auto& stage : {second, residual, residual}) all.append(stage);

  Weights weights{
      .input_norm = checkpoint.input_norm,
      .timbral = {timbral_layer(front[0]), timbral_layer(front[1])},
      .temporal = {temporal_layer(front[2]), temporal_layer(front[3]), temporal_layer(front[4])},
      .middle = {middle_layer(middle[0], first, second.live), middle_layer(middle[1], second, residual.live),
                 middle_layer(middle[2], residual, residual.live)},
      .dense = dense_layer(checkpoint, all),
      .output = {.kernel = checkpoint.output.kernel.transpose(), .bias = checkpoint.output.bias}};
  weights.middle[1].norm.shift += second.constants(residual.live);
  return weights;
}

}  // namespace earmark::net
