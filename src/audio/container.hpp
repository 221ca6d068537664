#pragma once

#include <optional>

#include "audio/demuxer.hpp"
#include "audio/framing.hpp"

namespace earmark::audio {

/// The packets of the main audio stream that some bytes begin with, up to any file that is joined to it.
/// Times are in seconds from the stream's first sample.
class Container {
 public:
  explicit Container(const Extent& bytes);

  /// The stream's own bytes. They leave out a joined file once the last packet has been read.
  const Extent& bytes() const { return bytes_; }
  std::int64_t first_byte() const { return first_byte_; }  ///< where the packets begin
  const AVInputFormat* format() const { return options_.format; }
  bool is_format(std::string_view name) const { return format()->name == name; }
  const Demuxer& demuxer() const { return *demuxer_; }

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
  std::optional<double> claimed_seconds() const { return claimed_seconds_; }

  /// Ogg states no length, so this is how a cut shows in it.
  bool ends_inside_page() const { return link_ && link_->is_cut; }

  std::span<const OggPage> sampled_pages() const {
    return link_ ? link_->sampled_pages : std::span<const OggPage>();
  }

  /// Where the packet that plays at `timestamp` is, by the index in an MP4's header.
  std::optional<std::int64_t> indexed_position(std::int64_t timestamp) const;

 private:
  /// What is kept of the packet before.
  struct Previous {
    std::int64_t position;
    std::int64_t size;
    std::int64_t timestamp;
    std::string opening;  ///< its first bytes
  };

  void choose_stream();
  std::int64_t find_first_timestamp();
  bool is_timed_by_page() const;
  std::int64_t skip_page();
  const AVPacket* read_packet();
  std::optional<std::int64_t> join_before(const AVPacket* packet) const;
  std::optional<double> header_seconds() const;

  std::optional<OggLink> link_;
  Extent bytes_;
  Demuxer::Options options_;
  std::optional<Demuxer> demuxer_;
  AVStream* stream_ = nullptr;
  std::int64_t first_byte_ = 0;
  std::int64_t first_timestamp_ = 0;

  Owned<AVPacket> packet_{av_packet_alloc()};
  std::optional<Previous> previous_;  ///< none just after a jump
  bool has_met_end_ = false;
  std::optional<double> claimed_seconds_;
};

}  // namespace earmark::audio
