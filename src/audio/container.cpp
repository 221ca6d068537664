#include "audio/container.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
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

  if (!ignore_length_ && is_format("wav") &&
      outruns_wav_header(file_, avio_tell(format->pb), size_)) {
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

const AVPacket* Container::next() {
  for (int failures = 0; failures < most_failures_in_a_row;) {
    av_packet_unref(packet_.get());
    const int result = av_read_frame(format_.get(), packet_.get());
    throw_read_failure();
    if (result == AVERROR_EOF) break;
    if (result < 0) {
      ++failures;
    } else if (packet_->stream_index == stream_->index && packet_->size > 0) {
      if (grid_) packet_->pts = packet_->dts = grid_->timestamp_at(packet_->pos);
      return packet_.get();
    }
  }
  return nullptr;
}

bool Container::seek(double time) {
  const double timestamp = (time - time_of(0)) / av_q2d(stream_->time_base);
  if (!(std::abs(timestamp) < 1e18)) return false;
  if (grid_) return seek_on(*grid_, std::llround(timestamp));
  return av_seek_frame(format_.get(), stream_->index, std::llround(timestamp), AVSEEK_FLAG_BACKWARD) >= 0;
}

bool Container::seek_on(const Grid& grid, std::int64_t timestamp) {
  constexpr int run_up = 4;  // packets, in which FFmpeg's parser finds its feet
  const auto position = grid.position_of(timestamp - run_up * grid.ticks()) - Grid::slack;
  if (av_seek_frame(format_.get(), stream_->index, position, AVSEEK_FLAG_BYTE) < 0) return false;
  const AVPacket* packet = next();
  for (int i = 1; i < run_up && packet != nullptr && !grid.holds(*packet); ++i) packet = next();
  return packet != nullptr;
}

std::optional<Grid> Container::find_grid() {
  constexpr int places = 5, packets_checked = 12;
  const auto* first = next();
  if (first == nullptr || first->pts == AV_NOPTS_VALUE || first->duration <= 0) return {};
  const Grid grid(*first, *stream_);
  const auto goes_on = [&] {
    for (int i = 0; i < packets_checked; ++i) {
      if (const auto* packet = next(); packet == nullptr || !grid.holds(*packet)) return false;
    }
    return true;
  };
  const auto start = first->pts;
  if (!goes_on()) return {};
  const auto span = grid.timestamp_at(size_) - grid.ticks() * 2 * packets_checked - start;
  for (int place = 1; place <= places; ++place) {
    if (seek_on(grid, start + span * place / places) && goes_on()) continue;
    rewind();  // a jump by bytes leaves FFmpeg without timestamps
    return {};
  }
  return grid;
}

std::optional<double> Container::claimed_seconds() const {
  if (format_->duration_estimation_method == AVFMT_DURATION_FROM_BITRATE) return {};
  if (stream_->duration > 0) return static_cast<double>(stream_->duration) * av_q2d(stream_->time_base);
  if (format_->duration > 0) return static_cast<double>(format_->duration) / AV_TIME_BASE;
  return {};
}

std::optional<double> Container::timed_seconds() {
  if (is_format("ogg") && is_chained_ogg(file_)) return {};

  // An MP3 has no exact index, so FFmpeg seeks by reading all the way. A constant bit rate spares that.
  if (is_format("mp3")) grid_ = find_grid();

  // Without a length to go by, every packet is read. That is quick, and leaves FFmpeg an exact index.
  const double claimed = claimed_seconds().value_or(0);
  const double from = (grid_ ? time_of(grid_->timestamp_at(size_)) : claimed) - 1;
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
