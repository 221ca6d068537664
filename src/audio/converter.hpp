#pragma once

#include <optional>
#include <vector>

#include "audio/ffmpeg.hpp"
#include "base/matrix.hpp"
#include "dsp/resampler.hpp"

namespace earmark::audio {

/// What a listener with two loudspeakers hears from one of them, or the mix of all channels.
enum class Side : std::uint8_t { both, left, right };

/// Turns decoded frames of any format into mono at one rate. It mixes down first, so resamples one channel.
class Converter {
 public:
  explicit Converter(Side side = Side::both) : side_(side) {}

  /// Takes in a frame, and appends to `out` once it has gathered enough to work quickly. Samples that are not
  /// finite make the frame silence instead, and the result false.
  bool append(const AVFrame& frame, int rate, std::vector<float>& out);

  /// How many samples `flush` would append.
  std::int64_t gathered() const { return resampler_ ? resampler_->ready() : 0; }

  /// Appends what has gathered, without ending the stream.
  void flush(std::vector<float>& out);

  /// Appends all that is left, at the end of the stream.
  void drain(std::vector<float>& out);

  /// Forgets the frames so far, before a jump. The next `skipped` samples that come in are dropped.
  void reset(int skipped = 0) {
    resampler_.reset();
    in_rate_ = 0;
    skipped_ = skipped;
  }

 private:
  void set_rates(int in_rate, int out_rate);
  bool mix(const AVFrame& frame);
  void resample_by_ffmpeg(const float* samples, int count, std::vector<float>& out);

  Side side_;
  std::optional<dsp::Resampler> resampler_;
  Owned<SwrContext> ffmpeg_resampler_{swr_alloc()};  ///< for the rates that do not suit the other
  int in_rate_ = 0;                                  ///< in Hz; 0 until the resampler is set up
  int out_rate_ = 0;
  int skipped_ = 0;
  Matrix channels_;
  Vector mono_;
  double stereo_agreement_ = 0;  ///< the sum of left × right
  double stereo_energy_ = 0;     ///< the sum of their mean square
};

}  // namespace earmark::audio
