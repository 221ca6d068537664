#pragma once

#include <optional>
#include <vector>

#include "audio/converter.hpp"
#include "audio/seeker.hpp"
#include "audio/sound.hpp"

namespace earmark::audio {

/// The sound of a file, decoded by FFmpeg. It seeks where timestamps can be trusted, and else decodes
/// through.
class Recording final : public Sound {
 public:
  /// `alive` is called whenever reading or decoding gets further.
  explicit Recording(
      const std::filesystem::path& path, const std::function<void()>& alive = [] {});

  double seconds() override;
  std::size_t read(int rate, std::int64_t start, std::span<float> out) override;

  /// What was wrong with the parts read so far, or nothing.
  std::string damage() const;

  std::string tag(const char* name) const { return container_.tag(name); }

 private:
  void open_decoder();
  void rewind();
  bool jump(double time);
  bool decode_frame(double needed_from = 0);
  bool decode_more();
  std::int64_t buffer_end() const { return buffer_start_ + std::ssize(buffer_); }

  Container container_;
  Seeker seeker_{container_};
  std::function<void()> alive_;
  Owned<AVCodecContext> decoder_;
  Owned<AVFrame> frame_{av_frame_alloc()};
  Converter converter_;

  int rate_ = 0;
  std::vector<float> buffer_;
  std::int64_t buffer_start_ = 0;  ///< in samples at rate_
  bool from_start_ = true;         ///< nothing was jumped over on the way here
  bool ended_ = false;

  std::optional<double> seconds_;
  bool seekable_ = false;
  std::int64_t good_frames_ = 0, bad_packets_ = 0;
  bool last_packet_bad_ = false;
};

}  // namespace earmark::audio
