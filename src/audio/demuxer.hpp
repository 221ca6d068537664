#pragma once

#include <exception>

#include "audio/extent.hpp"
#include "audio/ffmpeg.hpp"

namespace earmark::audio {

/// FFmpeg's reader of a container, with its header read. It sees these bytes alone, whatever they refer to.
class Demuxer {
 public:
  static constexpr int buffer_size = 8 << 10;  ///< bytes that it reads at a time, needed or not

  struct Options {
    const AVInputFormat* format = nullptr;  ///< found from the content if null
    bool ignore_length = false;             ///< of a WAV's samples
  };

  Demuxer(Extent bytes, const Options& options);
  Demuxer(const Demuxer&) = delete;

  AVFormatContext* get() const { return format_.get(); }
  AVFormatContext* operator->() const { return format_.get(); }
  std::span<AVStream*> streams() const { return {format_->streams, format_->nb_streams}; }

  /// Throws the failure of the disk, if FFmpeg has met one. It would take that for damage or for the end.
  void throw_read_failure() const;

 private:
  static int read_bytes(void* self, std::uint8_t* buffer, int size);
  static std::int64_t seek_bytes(void* self, std::int64_t offset, int whence);

  Extent bytes_;
  std::int64_t position_ = 0;
  std::exception_ptr read_failure_;
  Owned<AVIOContext> input_;
  Owned<AVFormatContext> format_;
};

}  // namespace earmark::audio
