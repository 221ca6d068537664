#pragma once

#include <optional>
#include <vector>

#include "audio/converter.hpp"
#include "audio/decoder.hpp"
#include "audio/seeker.hpp"
#include "audio/sound.hpp"

namespace earmark::audio {

/// Throws if a recording of this length is beyond the limit.
void check_length(double seconds);

/// What was wrong with the stretches read so far.
struct Damage {
  std::optional<double> missing_seconds;  ///< of the length in the header; none until the true one is known
  bool ends_inside_page = false;
  std::int64_t packets = 0;

  /// Takes in what another reading of the same bytes has found.
  void add(const Damage& later);
};

/// The sound of one stream: all of a file, unless several were joined. It seeks where timestamps can be
/// trusted, and else decodes through.
class Part final : public Sound {
 public:
  explicit Part(const Extent& bytes, Side side = Side::both) : container_(bytes), converter_(side) {}

  double seconds() override;
  std::size_t read(int rate, std::int64_t start, std::span<float> out) override;

  /// See Recording::expect.
  void expect(std::span<const double> starts, double seconds);

  Damage damage() const;
  const Container& container() const { return container_; }

 private:
  double decode_to_end(double time);
  bool is_far_ahead(int rate, std::int64_t start) const;
  void go_to(int rate, std::int64_t start);
  void rewind();
  bool jump(double time);
  void start_buffer(const AVFrame& frame, double time);
  bool decode_more();
  void drop_before(std::int64_t sample);
  std::int64_t buffer_end() const { return buffer_start_ + std::ssize(buffer_); }

  Container container_;
  Seeker seeker_{container_};
  std::optional<Decoder> decoder_{std::in_place, container_};
  Converter converter_;

  int rate_ = 0;  ///< of the buffer, in Hz; 0 before the first read
  std::vector<float> buffer_;
  std::int64_t buffer_start_ = 0;  ///< in samples
  bool container_moved_ = false;   ///< so that its next packet does not follow the buffer
  bool from_start_ = true;         ///< nothing was jumped over on the way here
  bool ended_ = false;

  std::optional<double> seconds_;
  bool seekable_ = false;
  bool has_valid_frame_ = false;
  std::int64_t invalid_frames_ = 0;  ///< with samples that are not finite
};

}  // namespace earmark::audio
