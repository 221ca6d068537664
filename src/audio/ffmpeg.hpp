#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
}

#include <memory>
#include <string>
#include <string_view>

#include "earmark/error.hpp"

namespace earmark::audio {

struct Release {
  void operator()(AVCodecContext* p) const { avcodec_free_context(&p); }
  void operator()(AVDictionary* p) const { av_dict_free(&p); }
  void operator()(AVFormatContext* p) const { avformat_close_input(&p); }
  void operator()(AVFrame* p) const { av_frame_free(&p); }
  void operator()(AVIOContext* p) const {
    av_free(p->buffer);
    avio_context_free(&p);
  }
  void operator()(AVPacket* p) const { av_packet_free(&p); }
  void operator()(SwrContext* p) const { swr_free(&p); }
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

inline std::string_view bytes_of(const AVPacket& packet) {
  return {reinterpret_cast<const char*>(packet.data), static_cast<std::size_t>(packet.size)};
}

/// Throws "<what>: <FFmpeg's reason>" for a negative result.
inline int check(int result, const char* what) {
  if (result >= 0) return result;
  char reason[AV_ERROR_MAX_STRING_SIZE];
  av_strerror(result, reason, sizeof reason);
  throw Error(std::string(what) + ": " + reason);
}

}  // namespace earmark::audio
