#include "audio/container.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/parseutils.h>
}

#include <algorithm>

#include "audio/outer_tags.hpp"

namespace earmark::audio {
namespace {

constexpr int most_failures_in_a_row = 1000;
constexpr int opening_size = 3;  // bytes that all frames of a raw AAC stream share; those of an MP3 share two
constexpr double longest_codec_delay = 0.5;  // seconds

bool is_audio(const AVStream* stream) { return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO; }

/// By FairPlay, Audible or Common Encryption.
bool is_encrypted(const AVStream& stream, const AVPacket& packet) {
  const auto tag = stream.codecpar->codec_tag;
  return tag == MKTAG('d', 'r', 'm', 's') || tag == MKTAG('a', 'a', 'v', 'd') ||
         av_packet_get_side_data(&packet, AV_PKT_DATA_ENCRYPTION_INFO, nullptr) != nullptr;
}

}  // namespace

Container::Container(const Extent& bytes)
    : link_(first_ogg_link(bytes)), bytes_(link_ ? bytes.before(link_->size) : bytes) {
  rewind();
  first_timestamp_ = find_first_timestamp();

  // Where a stream starts late, many headers give the time of its end in place of its length.
  claimed_seconds_ = header_seconds();
  const double start = -time_of(0);
  if (start > longest_codec_delay && claimed_seconds_ > start) *claimed_seconds_ -= start;
}

void Container::rewind() {
  demuxer_.emplace(bytes_, options_);
  options_.format = demuxer()->iformat;
  first_byte_ = avio_tell(demuxer()->pb);
  previous_.reset();
  if (is_format("wav") && !options_.ignore_length && outruns_wav_header(bytes_, first_byte_)) {
    options_.ignore_length = true;
    demuxer_.emplace(bytes_, options_);
  }
  choose_stream();
}

void Container::choose_stream() {
  // Looking into the streams would otherwise decode the cover or the video.
  for (auto* stream : demuxer().streams()) {
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO) continue;
    stream->codecpar->codec_type = AVMEDIA_TYPE_DATA;
    stream->codecpar->codec_id = AV_CODEC_ID_NONE;
  }
  avformat_find_stream_info(demuxer().get(), nullptr);  // if this fails, decoding says why
  demuxer().throw_read_failure();

  const auto streams = demuxer().streams();
  const auto best = std::ranges::max_element(streams, {}, [](const AVStream* stream) {
    return std::pair(is_audio(stream), (stream->disposition & AV_DISPOSITION_DEFAULT) != 0);
  });
  if (best == streams.end() || !is_audio(*best)) throw Error("it has no audio stream");
  stream_ = *best;
  for (auto* stream : streams) stream->discard = stream == stream_ ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
}

std::int64_t Container::find_first_timestamp() {
  auto first = stream_->start_time == AV_NOPTS_VALUE ? 0 : stream_->start_time;
  if (is_timed_by_page()) {
    // FFmpeg counts the first page from zero, wherever the stream starts. The second has its true time.
    const auto skipped = skip_page();
    if (packet_->pts > skipped) first = packet_->pts - skipped;
    rewind();
  } else if (is_format("ogg") && stream_->codecpar->codec_id == AV_CODEC_ID_VORBIS && first > 0) {
    // Its first packet gives no sound, which FFmpeg allows for only in a stream that starts at zero.
    if (const auto* packet = read_packet()) first += packet->duration;
    rewind();
  }
  return first;
}

double Container::time_of(std::int64_t timestamp) const {
  const double ticks = static_cast<double>(timestamp) - static_cast<double>(first_timestamp_);
  return ticks * av_q2d(stream_->time_base);
}

double Container::end_of(const AVPacket& packet) const {
  return time_of(packet.pts) + static_cast<double>(packet.duration) * av_q2d(stream_->time_base);
}

/// An Ogg page gives only the time at its end. For Vorbis and Opus, FFmpeg counts back from there. For other
/// codecs it guesses, until it has come to the end of a page.
bool Container::is_timed_by_page() const {
  const auto codec = stream_->codecpar->codec_id;
  return is_format("ogg") && codec != AV_CODEC_ID_VORBIS && codec != AV_CODEC_ID_OPUS;
}

/// Reads up to the first packet of the next page, and gives the duration of those before it, in ticks.
std::int64_t Container::skip_page() {
  std::int64_t ticks = 0;
  const auto* packet = read_packet();
  const auto page = packet_->pos;
  for (; packet != nullptr && packet->pos == page; packet = read_packet()) ticks += packet->duration;
  return ticks;
}

const AVPacket* Container::read_packet() {
  for (int failures = 0; failures < most_failures_in_a_row;) {
    av_packet_unref(packet_.get());
    const int result = av_read_frame(demuxer().get(), packet_.get());
    demuxer().throw_read_failure();
    if (result == AVERROR_EOF) break;
    if (result < 0) {
      ++failures;
    } else if (packet_->stream_index == stream_->index && packet_->size > 0) {
      if (is_encrypted(*stream_, *packet_)) throw Error("it is copy-protected");
      // FFmpeg 5 does not time the frames of Monkey's Audio, but puts their count of samples before them.
      if (is_format("ape")) packet_->duration = AV_RL32(packet_->data);
      return packet_.get();
    }
  }
  return nullptr;
}

/// Where this stream ended, if another file was joined to it before `packet`, or before the end if that is
/// null.
std::optional<std::int64_t> Container::join_before(const AVPacket* packet) const {
  if (!previous_) return {};
  if (packet == nullptr) return find_joined_file(bytes_, previous_->position + previous_->size);

  if (is_format("mp3") || is_format("aac")) {
    // Bare frames begin alike, and only a tag marks a join. After the end has been met, the length that was
    // given includes whatever follows.
    const auto alike = std::string_view(previous_->opening).substr(0, is_format("mp3") ? 2 : opening_size);
    if (has_met_end_ || bytes_of(*packet).starts_with(alike)) return {};
    return has_tag_at(bytes_, packet->pos) ? std::optional(packet->pos) : std::nullopt;
  }
  const bool time_goes_on = packet->pts != AV_NOPTS_VALUE && packet->pts >= previous_->timestamp;
  if (time_goes_on) return {};
  return find_joined_file(bytes_.before(packet->pos), previous_->position + 1);
}

const AVPacket* Container::next() {
  const auto* packet = read_packet();
  if (const auto join = join_before(packet)) bytes_ = bytes_.before(*join);
  if (packet == nullptr || packet->pos >= bytes_.size()) {
    has_met_end_ = true;
    previous_.reset();
    return nullptr;
  }
  if (packet->pos >= 0) {
    previous_ = {.position = packet->pos,
                 .size = packet->size,
                 .timestamp = packet->pts,
                 .opening = std::string(bytes_of(*packet).substr(0, opening_size))};
  }
  return packet;
}

bool Container::seek(std::int64_t timestamp) {
  previous_.reset();
  if (av_seek_frame(demuxer().get(), stream_->index, timestamp, AVSEEK_FLAG_BACKWARD) < 0) return false;
  if (is_timed_by_page()) skip_page();
  return true;
}

const AVPacket* Container::next_from(std::int64_t position) {
  previous_.reset();
  if (is_format("wv")) position = find_wavpack_frame(bytes_, position).value_or(bytes_.size());
  if (av_seek_frame(demuxer().get(), stream_->index, position, AVSEEK_FLAG_BYTE) < 0) return nullptr;
  if (is_timed_by_page()) skip_page();
  return next();
}

void Container::note_packet(std::int64_t position, std::int64_t timestamp) {
  av_add_index_entry(stream_, position, timestamp, 0, 0, AVINDEX_KEYFRAME);
}

std::optional<std::int64_t> Container::indexed_position(std::int64_t timestamp) const {
  if (!std::string_view(format()->name).starts_with("mov,")) return {};
  const auto* entry = avformat_index_get_entry_from_timestamp(stream_, timestamp, AVSEEK_FLAG_BACKWARD);
  return entry != nullptr ? std::optional(entry->pos) : std::nullopt;
}

std::optional<double> Container::header_seconds() const {
  const bool is_guess = demuxer()->duration_estimation_method == AVFMT_DURATION_FROM_BITRATE;
  // FFmpeg sets the header of a WMA or a WAV aside if the file is shorter than that says.
  if (is_format("asf") && is_guess) return stated_asf_seconds(bytes_.before(first_byte_));
  const auto wav_size = is_format("wav") ? stated_wav_size(bytes_, first_byte_) : std::nullopt;
  const auto bit_rate = stream_->codecpar->bit_rate;
  if (wav_size && first_byte_ + *wav_size > bytes_.size() && bit_rate > 0) {
    return 8 * static_cast<double>(*wav_size) / static_cast<double>(bit_rate);
  }

  if (is_guess) return {};
  if (stream_->duration > 0) return static_cast<double>(stream_->duration) * av_q2d(stream_->time_base);

  // The container's length is that of its longest stream. Matroska has a tag for that of each.
  std::int64_t microseconds = demuxer()->duration;
  const auto* own = av_dict_get(stream_->metadata, "DURATION", nullptr, AV_DICT_IGNORE_SUFFIX);
  std::int64_t stated = 0;
  if (own != nullptr && av_parse_time(&stated, own->value, 1) >= 0) {
    microseconds = std::min(microseconds, stated);
  }
  if (microseconds <= 0) return {};
  return static_cast<double>(microseconds) / AV_TIME_BASE;
}

}  // namespace earmark::audio
