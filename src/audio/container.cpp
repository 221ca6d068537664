#include "audio/container.hpp"

#include <unistd.h>

#include <algorithm>
#include <span>

#include "audio/oddities.hpp"

namespace earmark::audio {
namespace {

constexpr int buffer_size = 32 << 10;
constexpr int most_failures_in_a_row = 1000;

bool is_audio(const AVStream* stream) { return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO; }

}  // namespace

Container::Container(const std::filesystem::path& path, std::function<void()> alive)
    : file_(open_regular(path)),
      hint_("sound" + path.extension().string()),
      alive_(std::move(alive)),
      size_(lseek(file_.get(), 0, SEEK_END)) {
  rewind();
}

int Container::read_bytes(void* self, std::uint8_t* bytes, int size) {
  auto& container = *static_cast<Container*>(self);
  const auto count = pread(container.file_.get(), bytes, size, container.position_);
  if (count < 0) return AVERROR(container.read_errno_ = errno);
  if (count == 0) return AVERROR_EOF;
  container.position_ += count;
  container.alive_();
  return static_cast<int>(count);
}

std::int64_t Container::seek_bytes(void* self, std::int64_t offset, int whence) {
  auto& container = *static_cast<Container*>(self);
  if (whence & AVSEEK_SIZE) return container.size_;
  if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0 || offset > INT64_MAX / 2) return AVERROR(EINVAL);
  return container.position_ = offset;
}

void Container::throw_read_failure() const {
  errno = read_errno_;
  if (errno != 0) throw_errno();
}

void Container::rewind() {
  format_.reset();
  position_ = 0;
  bytes_.reset(avio_alloc_context(static_cast<std::uint8_t*>(av_malloc(buffer_size)), buffer_size, 0, this,
                                  read_bytes, nullptr, seek_bytes));
  AVFormatContext* format = avformat_alloc_context();
  format->pb = bytes_.get();
  // Playlists and reference movies name other files and hosts. None is ever opened.
  format->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
    return AVERROR(EPERM);
  };
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "none", 0);
  av_dict_set_int(&options, "ignore_length", ignore_length_, 0);
  const int opened = avformat_open_input(&format, hint_.c_str(), nullptr, &options);
  av_dict_free(&options);
  format_.reset(format);
  throw_read_failure();
  check(opened, "not audio that can be read");

  first_byte_ = avio_tell(format->pb);
  if (!ignore_length_ && is_format("wav") && outruns_wav_header(file_, first_byte_, size_)) {
    ignore_length_ = true;
    return rewind();
  }

  // Looking into the streams would otherwise decode the cover or the video.
  for (auto* stream : std::span(format->streams, format->nb_streams)) {
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO) continue;
    stream->codecpar->codec_type = AVMEDIA_TYPE_DATA, stream->codecpar->codec_id = AV_CODEC_ID_NONE;
  }
  avformat_find_stream_info(format, nullptr);  // if this fails, decoding says why

  const std::span streams(format->streams, format->nb_streams);
  const auto best = std::ranges::max_element(streams, {}, [](const AVStream* stream) {
    return is_audio(stream) ? 1 + (stream->disposition & AV_DISPOSITION_DEFAULT) : 0;
  });
  if (best == streams.end() || !is_audio(*best)) throw Error("it has no audio stream");
  stream_ = *best;
  for (auto* stream : streams) stream->discard = stream == stream_ ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
}

double Container::time_of(std::int64_t timestamp) const {
  const auto first = stream_->start_time == AV_NOPTS_VALUE ? 0 : stream_->start_time;
  return (static_cast<double>(timestamp) - static_cast<double>(first)) * av_q2d(stream_->time_base);
}

double Container::end_of(const AVPacket& packet) const {
  return time_of(packet.pts) + static_cast<double>(packet.duration) * av_q2d(stream_->time_base);
}

const AVPacket* Container::next() {
  for (int failures = 0; failures < most_failures_in_a_row;) {
    av_packet_unref(packet_.get());
    const int result = av_read_frame(format_.get(), packet_.get());
    throw_read_failure();
    if (result == AVERROR_EOF) break;
    if (result < 0) {
      ++failures;
    } else if (packet_->stream_index == stream_->index && packet_->size > 0) {
      return packet_.get();
    }
  }
  return nullptr;
}

bool Container::seek(std::int64_t timestamp) {
  return av_seek_frame(format_.get(), stream_->index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

void Container::note_packet(std::int64_t position, std::int64_t timestamp) {
  av_add_index_entry(stream_, position, timestamp, 0, 0, AVINDEX_KEYFRAME);
}

const AVPacket* Container::next_from(std::int64_t position) {
  return av_seek_frame(format_.get(), stream_->index, position, AVSEEK_FLAG_BYTE) >= 0 ? next() : nullptr;
}

std::optional<double> Container::claimed_seconds() const {
  if (format_->duration_estimation_method == AVFMT_DURATION_FROM_BITRATE) return {};
  if (stream_->duration > 0) return static_cast<double>(stream_->duration) * av_q2d(stream_->time_base);
  if (format_->duration > 0) return static_cast<double>(format_->duration) / AV_TIME_BASE;
  return {};
}

std::string Container::tag(const char* name) const {
  for (const auto* tags : {format_->metadata, stream_->metadata}) {
    if (const auto* entry = av_dict_get(tags, name, nullptr, 0)) return entry->value;
  }
  return {};
}

}  // namespace earmark::audio
