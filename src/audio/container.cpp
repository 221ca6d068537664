#include "audio/container.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace earmark::audio {
namespace {

constexpr int buffer_size = 32 << 10;
constexpr int most_failures_in_a_row = 1000;

bool is_audio(const AVStream* stream) { return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO; }

std::string bytes_at(const Descriptor& file, std::int64_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::max<ssize_t>(pread(file.get(), bytes.data(), size, offset), 0));
  return bytes;
}

/// Whether an Ogg file holds streams one after another. Their timestamps each start again.
bool is_chained_ogg(const Descriptor& file) {
  constexpr std::size_t header_size = 27, flags_at = 5, first_page_flag = 2;
  bool past_first_pages = false;
  for (std::int64_t offset = 0;;) {
    const auto page = bytes_at(file, offset, header_size + 255);
    if (page.size() < header_size || !page.starts_with("OggS")) return false;
    if ((page[flags_at] & first_page_flag) == 0) {
      past_first_pages = true;
    } else if (past_first_pages) {
      return true;
    }
    offset += header_size;
    for (const std::uint8_t segment :
         page.substr(header_size, static_cast<std::uint8_t>(page[header_size - 1]))) {
      offset += 1 + segment;
    }
  }
}

/// Whether samples go on after the end that a WAV's header gives, as when a recorder was interrupted.
bool outruns_wav_header(const Descriptor& file, std::int64_t data_start, std::int64_t file_size) {
  const auto header = bytes_at(file, data_start - 8, 8);
  if (header.size() < 8 || !header.starts_with("data")) return false;
  std::uint32_t size = 0;
  for (int i = 7; i >= 4; --i) size = size << 8 | static_cast<std::uint8_t>(header[i]);
  const auto end = data_start + size + size % 2;
  const auto next = bytes_at(file, end, 3);  // a chunk's name, or "ID3"
  return file_size - end > buffer_size &&
         !std::ranges::all_of(next, [](char c) { return c >= ' ' && c <= 'z'; });
}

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

  if (!ignore_length_ && format->iformat->name == std::string_view("wav") &&
      outruns_wav_header(file_, avio_tell(format->pb), size_)) {
    ignore_length_ = true;
    return rewind();
  }

  // Looking into the streams would otherwise decode the cover or the video.
  std::vector<AVDictionary*> stream_options(format->nb_streams);
  for (unsigned i = 0; i < format->nb_streams; ++i) {
    if (!is_audio(format->streams[i])) av_dict_set(&stream_options[i], "codec_whitelist", "none", 0);
  }
  avformat_find_stream_info(format, stream_options.data());  // if this fails, decoding says why
  for (auto*& used : stream_options) av_dict_free(&used);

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

bool Container::seek(double time) {
  const double timestamp = (time - time_of(0)) / av_q2d(stream_->time_base);
  return std::abs(timestamp) < 1e18 &&
         av_seek_frame(format_.get(), stream_->index, std::llround(timestamp), AVSEEK_FLAG_BACKWARD) >= 0;
}

std::optional<double> Container::claimed_seconds() const {
  if (format_->duration_estimation_method == AVFMT_DURATION_FROM_BITRATE) return {};
  if (stream_->duration > 0) return static_cast<double>(stream_->duration) * av_q2d(stream_->time_base);
  if (format_->duration > 0) return static_cast<double>(format_->duration) / AV_TIME_BASE;
  return {};
}

std::optional<double> Container::timed_seconds() {
  if (format_->iformat->name == std::string_view("ogg") && is_chained_ogg(file_)) return {};

  // Without a length to go by, every packet is read. That is quick, and leaves FFmpeg an exact index.
  const double claimed = claimed_seconds().value_or(0), from = claimed - 1;
  if (from <= 0) {
    rewind();
  } else if (!seek(from)) {
    return {};
  }
  std::optional<double> end;
  while (const auto* packet = next()) {
    if (packet->pts == AV_NOPTS_VALUE) return {};
    const double start = time_of(packet->pts);
    if (end && std::abs(start - *end) > 1) return {};
    end = start + static_cast<double>(packet->duration) * av_q2d(stream_->time_base);
  }
  return end && claimed > *end && claimed < *end + 0.5 ? claimed : end;  // WMA does not time its last packet
}

std::string Container::tag(const char* name) const {
  for (const auto* tags : {format_->metadata, stream_->metadata}) {
    if (const auto* entry = av_dict_get(tags, name, nullptr, 0)) return entry->value;
  }
  return {};
}

}  // namespace earmark::audio
