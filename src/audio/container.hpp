#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "audio/ffmpeg.hpp"
#include "os/files.hpp"

namespace earmark::audio {

/// The packets of a file's main audio stream. It reads this one local file, whatever the content refers to.
/// Times are in seconds from the stream's first sample.
class Container {
 public:
  /// `alive` is called whenever more of the file has been read.
  Container(const std::filesystem::path& path, std::function<void()> alive);
  Container(const Container&) = delete;

  const Descriptor& file() const { return file_; }
  std::int64_t first_byte() const { return first_byte_; }  ///< where the packets begin
  std::int64_t size() const { return size_; }
  bool is_format(std::string_view name) const { return format_->iformat->name == name; }

  const AVStream& stream() const { return *stream_; }
  double time_of(std::int64_t timestamp) const;
  double end_of(const AVPacket& packet) const;

  /// The next packet, or null at the end. It lasts until the next call.
  const AVPacket* next();

  /// The same after a jump to a byte. It is only for formats whose packets carry their own time.
  const AVPacket* next_from(std::int64_t position);

  /// FFmpeg's own search for a packet at or before this.
  bool seek(std::int64_t timestamp);

  /// Tells that search where a packet is, so that it need not read up to there.
  void note_packet(std::int64_t position, std::int64_t timestamp);

  void rewind();

  /// The length in the header, unless it is only FFmpeg's guess.
  std::optional<double> claimed_seconds() const;

  /// The first value of a tag, under FFmpeg's name for it.
  std::string tag(const char* name) const;

 private:
  static int read_bytes(void* self, std::uint8_t* bytes, int size);
  static std::int64_t seek_bytes(void* self, std::int64_t offset, int whence);
  void throw_read_failure() const;

  Descriptor file_;
  std::string hint_;  ///< the extension, which settles a doubt about the content
  std::function<void()> alive_;
  std::int64_t size_, position_ = 0, first_byte_ = 0;
  int read_errno_ = 0;
  bool ignore_length_ = false;
  Owned<AVIOContext> bytes_;
  Owned<AVFormatContext> format_;
  Owned<AVPacket> packet_{av_packet_alloc()};
  AVStream* stream_ = nullptr;
};

}  // namespace earmark::audio
