#include "dsp/resampler.hpp"

#include <algorithm>
#include <map>
#include <numbers>
#include <numeric>
#include <unsupported/Eigen/SpecialFunctions>
#include <utility>

#include "base/kernel.hpp"

namespace earmark::dsp {
namespace {

// FFmpeg's defaults. Stored features were made with them, so they must stay.
constexpr double cutoff = 0.97;        // of half the output rate
constexpr double zero_crossings = 32;  // of the sinc, within the window
constexpr float kaiser_beta = 9;

constexpr Index most_weights = 1 << 19;  // two megabytes
constexpr std::size_t most_kept = 8;     // filters

/// The sizes of a polyphase filter, in samples.
struct Shape {
  Shape(int in_rate, int out_rate)
      : outputs(std::lcm<Index>(out_rate / std::gcd(in_rate, out_rate), kernel_columns)),
        inputs(outputs * in_rate / out_rate),
        bandwidth(std::min(cutoff * out_rate / in_rate, 1.0)),
        taps((static_cast<Index>(std::ceil(zero_crossings / bandwidth)) + 1) / 2 * 2) {}

  /// The taps before the centre.
  Index lead() const { return taps / 2 - 1; }

  /// Where an output's taps begin, among the inputs of its period.
  Index first_input(Index output) const { return output * inputs / outputs; }

  Index outputs;     ///< in a period, after which the two rates' samples coincide again
  Index inputs;      ///< in a period
  double bandwidth;  ///< as a share of half the input rate
  Index taps;
};

/// A sinc under a Kaiser window, for one output of the period. It has no particular scale.
Eigen::ArrayXf weights_of(const Shape& shape, Index output) {
  const double phase = static_cast<double>(output * shape.inputs % shape.outputs) / shape.outputs;
  const Eigen::ArrayXd distance =
      Eigen::ArrayXd::LinSpaced(shape.taps, 0, shape.taps - 1.0) - (shape.lead() + phase);
  const Eigen::ArrayXd angle = std::numbers::pi * shape.bandwidth * distance;
  const Eigen::ArrayXf sinc = (angle == 0).select(1, angle.sin() / angle).cast<float>();
  const Eigen::ArrayXf arc = (1 - (2.0 / shape.taps * distance).square()).max(0).sqrt().cast<float>();
  return sinc * Eigen::bessel_i0(kaiser_beta * arc);
}

}  // namespace

struct Resampler::Filter : Shape {
  Filter(int in_rate, int out_rate) : Shape(in_rate, out_rate) {
    const float gain = weights_of(*this, 0).sum();
    for (Index first = 0; first < outputs; first += kernel_columns) {
      const auto offset = [&](Index column) { return first_input(first + column) - first_input(first); };
      Matrix& strip = strips.emplace_back(Matrix::Zero(offset(kernel_columns - 1) + taps, kernel_columns));
      for (Index column = 0; column < kernel_columns; ++column) {
        strip.col(column).segment(offset(column), taps) = weights_of(*this, first + column) / gain;
      }
    }
  }

  /// The matrix from a period's inputs to its outputs is banded. These are its columns, a few at a time, with
  /// only the rows that they use.
  std::vector<Matrix> strips;
};

bool Resampler::suits(int in_rate, int out_rate) {
  const Shape shape(in_rate, out_rate);
  return in_rate != out_rate && shape.outputs * shape.taps <= most_weights;
}

Resampler::Resampler(int in_rate, int out_rate) {
  thread_local std::map<std::pair<int, int>, std::shared_ptr<const Filter>> kept;
  if (kept.size() > most_kept) kept.clear();
  auto& filter = kept[{in_rate, out_rate}];
  if (filter == nullptr) filter = std::make_shared<Filter>(in_rate, out_rate);
  filter_ = filter;
  input_.resize(filter_->lead());
}

void Resampler::push(std::span<const float> samples) {
  input_.insert(input_.end(), samples.begin(), samples.end());
}

Index Resampler::ready() const {
  return std::max<Index>(std::ssize(input_) - filter_->taps, 0) / filter_->inputs * filter_->outputs;
}

void Resampler::pull(std::vector<float>& out) {
  const Index periods = ready() / filter_->outputs;
  if (periods == 0) return;
  mirror_start();
  append_periods(periods, out);
  input_.erase(input_.begin(), input_.begin() + periods * filter_->inputs);
}

void Resampler::finish(std::vector<float>& out) {
  const auto& filter = *filter_;
  mirror_start();
  const Index end = std::ssize(input_);
  const Index left = end - filter.lead();
  const Index periods = left / filter.inputs + 1;
  input_.resize(periods * filter.inputs + filter.taps);
  std::reverse_copy(input_.begin() + end - std::min(filter.taps / 2, end), input_.begin() + end,
                    input_.begin() + end);

  const Index size = std::ssize(out) + (left * filter.outputs + filter.inputs - 1) / filter.inputs;
  append_periods(periods, out);
  out.resize(size);
}

/// Beyond its ends, a stream is taken to be its own mirror image, so that they make no click.
void Resampler::mirror_start() {
  if (std::exchange(has_started_, true)) return;
  const Index first = filter_->lead();
  for (Index i = 1; i <= first && first + i < std::ssize(input_); ++i) input_[first - i] = input_[first + i];
}

void Resampler::append_periods(Index periods, std::vector<float>& out) const {
  const auto& filter = *filter_;
  const Index used = std::ssize(out);
  out.resize(used + periods * filter.outputs);
  Index first = 0;
  for (const auto& strip : filter.strips) {
    compute({.a = &input_[filter.first_input(first)],
             .a_stride = filter.inputs,
             .b = strip.data(),
             .b_stride = kernel_columns,
             .c = &out[used + first],
             .c_stride = filter.outputs,
             .rows = periods,
             .columns = kernel_columns,
             .depth = strip.rows()});
    first += kernel_columns;
  }
}

}  // namespace earmark::dsp
