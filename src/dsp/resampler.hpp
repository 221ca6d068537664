#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/matrix.hpp"

namespace earmark::dsp {

/// Converts a stream of samples between two rates whose ratio is simple. It has the filter of FFmpeg's
/// resampler, and gives the same samples but for rounding. It is quicker, since it takes many periods of the
/// ratio at once, as the rows of a matrix product.
class Resampler {
 public:
  /// Whether the rates, in Hz, differ and their period is short. That holds for all the usual ones.
  static bool suits(int in_rate, int out_rate);

  Resampler(int in_rate, int out_rate);

  void push(std::span<const float> samples);

  /// How many samples `pull` would give.
  Index ready() const;

  /// Appends all that the input so far decides.
  void pull(std::vector<float>& out);

  /// Appends the rest, at the end of the stream. Nothing may be pushed afterwards.
  void finish(std::vector<float>& out);

 private:
  struct Filter;

  void mirror_start();
  void append_periods(Index periods, std::vector<float>& out) const;

  std::shared_ptr<const Filter> filter_;
  std::vector<float> input_;  ///< from the first sample that the next output needs
  bool has_started_ = false;
};

}  // namespace earmark::dsp
