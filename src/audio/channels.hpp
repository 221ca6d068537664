#pragma once

#include <optional>
#include <vector>

#include "audio/decoder.hpp"

namespace earmark::audio {

enum class Speaker : std::uint8_t { left, right, centre, left_surround, right_surround, subwoofer };

/// A file's sound as it is, with all its channels and at its own rate, to be read once from start to end.
/// Files that are joined to it take on its rate and channels.
class Channels {
 public:
  /// The times are in seconds. An `end` of 0 is that of the file.
  Channels(const Extent& file, double start, double end);

  /// In Hz. It is the file's own up to 192 kHz.
  int rate() const { return rate_; }
  const std::vector<Speaker>& speakers() const { return speakers_; }
  bool is_lossless() const { return is_lossless_; }

  /// The next interleaved frames: fewer only at the end. They last until the next call. Samples that are not
  /// finite are 0.
  std::span<const float> read(std::int64_t frames);

 private:
  /// What frames look like when they come from the decoder.
  struct Format {
    int rate = 0;
    int sample_type = 0;
    int channels = 0;
    bool operator==(const Format&) const = default;
  };

  void open(const Extent& bytes);
  const AVFrame* jump(double time);
  const AVFrame* next_frame();
  void append(const AVFrame& frame);

  std::optional<Extent> rest_;  ///< from the start of the part that is open
  std::optional<Container> container_;
  std::optional<Decoder> decoder_;
  Owned<SwrContext> converter_{swr_alloc()};
  Format format_;

  int rate_ = 0;
  AVChannelLayout layout_{};
  std::vector<Speaker> speakers_;
  bool is_lossless_ = false;

  std::vector<float> buffer_;
  std::int64_t given_ = 0;        ///< the samples at the front of the buffer that the last read gave
  std::int64_t frames_left_ = 0;  ///< before the end that was asked for
};

}  // namespace earmark::audio
