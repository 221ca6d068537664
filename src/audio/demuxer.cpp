#include "audio/demuxer.hpp"

namespace earmark::audio {
namespace {

constexpr std::int64_t furthest_offset = std::int64_t{1} << 62;  // so that adding a size cannot overflow

/// Playlists and reference movies name other files and hosts. None is ever opened.
int refuse_to_open(AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
  return AVERROR(EPERM);
}

}  // namespace

Demuxer::Demuxer(Extent bytes, const Options& options) : bytes_(std::move(bytes)) {
  auto* buffer = static_cast<std::uint8_t*>(av_malloc(buffer_size));
  input_.reset(avio_alloc_context(buffer, buffer_size, 0, this, read_bytes, nullptr, seek_bytes));
  AVFormatContext* format = avformat_alloc_context();
  format->pb = input_.get();
  format->io_open = refuse_to_open;

  AVDictionary* settings = nullptr;
  av_dict_set(&settings, "protocol_whitelist", "none", 0);
  av_dict_set_int(&settings, "ignore_length", options.ignore_length, 0);
  const auto name = "sound" + bytes_.extension();  // the extension settles a doubt about the content
  const int opened = avformat_open_input(&format, name.c_str(), options.format, &settings);
  av_dict_free(&settings);
  format_.reset(format);
  throw_read_failure();
  check(opened, "not audio that can be read");
}

void Demuxer::throw_read_failure() const {
  if (read_failure_) std::rethrow_exception(read_failure_);
}

int Demuxer::read_bytes(void* self, std::uint8_t* buffer, int size) {
  auto& demuxer = *static_cast<Demuxer*>(self);
  try {
    const std::span room(reinterpret_cast<char*>(buffer), size);
    const auto count = static_cast<int>(demuxer.bytes_.read(demuxer.position_, room));
    demuxer.position_ += count;
    return count > 0 ? count : AVERROR_EOF;
  } catch (...) {  // an exception must not pass through FFmpeg's C
    demuxer.read_failure_ = std::current_exception();
    return AVERROR(EIO);
  }
}

std::int64_t Demuxer::seek_bytes(void* self, std::int64_t offset, int whence) {
  auto& demuxer = *static_cast<Demuxer*>(self);
  if ((whence & AVSEEK_SIZE) != 0) return demuxer.bytes_.size();
  if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0 || offset > furthest_offset) return AVERROR(EINVAL);
  demuxer.position_ = offset;
  return offset;
}

}  // namespace earmark::audio
