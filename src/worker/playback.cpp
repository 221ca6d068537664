#include "worker/playback.hpp"

#include <algorithm>
#include <cmath>
#include <list>

#include "audio/recording.hpp"

namespace earmark::worker {
namespace {

constexpr std::size_t most_open = 3;  // files, since a browser loads the next track beside this one

/// A Recording is one channel, so each side has its own.
struct OpenFile {
  OpenFile(const library::Request& request, void (*alive)())
      : path(request.path),
        stamp(request.stamp),
        left(path, alive, audio::Side::left),
        right(path, alive, audio::Side::right) {}

  std::string path;
  os::Stamp stamp;
  audio::Recording left;
  audio::Recording right;
};

void append_sample(std::string& bytes, float value) {
  constexpr float full_scale = 32768;
  const auto sample = std::lrint(std::clamp(value * full_scale, -full_scale, full_scale - 1));
  bytes += static_cast<char>(sample);
  bytes += static_cast<char>(sample >> 8);
}

bool is_front_cover(const AVStream* stream) {
  const auto* kind = av_dict_get(stream->metadata, "comment", nullptr, 0);
  return kind != nullptr && std::string_view(kind->value) == "Cover (front)";
}

/// Pairs of 16-bit samples, with the low byte first. There are fewer at the end of the file.
std::string frames_of(const library::Request& request, std::list<OpenFile>& kept, void (*alive)()) {
  // The file is out of the list while it is read, so that a failure closes it.
  std::list<OpenFile> file;
  const auto is_wanted = [&](const OpenFile& one) {
    return one.path == request.path && one.stamp == request.stamp;
  };
  if (const auto found = std::ranges::find_if(kept, is_wanted); found != kept.end()) {
    file.splice(file.end(), kept, found);
  } else {
    file.emplace_back(request, alive);
  }
  std::vector<float> left(request.frames);
  std::vector<float> right(request.frames);
  const auto count = file.front().left.read(library::playing_rate, request.first_frame, left);
  file.front().right.read(library::playing_rate, request.first_frame, right);
  kept.splice(kept.begin(), file);
  if (kept.size() > most_open) kept.pop_back();

  std::string bytes;
  for (std::size_t i = 0; i < count; ++i) {
    append_sample(bytes, left[i]);
    append_sample(bytes, right[i]);
  }
  return bytes;
}

/// The front cover, or else the first picture.
std::string cover_of(const library::Request& request, void (*alive)()) {
  const audio::Demuxer file(audio::Extent(request.path, alive), {});
  std::string_view best;
  for (const auto* stream : file.streams()) {
    if ((stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0) continue;
    const auto bytes = audio::bytes_of(stream->attached_pic);
    if (bytes.size() > library::largest_cover) continue;
    if (is_front_cover(stream)) return std::string(bytes);
    if (best.empty()) best = bytes;
  }
  return std::string(best);
}

}  // namespace

void serve_player(const library::Request& request, library::Reply& reply, void (*alive)()) {
  using enum library::Request::Purpose;
  static std::list<OpenFile> kept;  // the last used first
  if (request.purpose == play) reply.bytes = frames_of(request, kept, alive);
  if (request.purpose == cover) reply.bytes = cover_of(request, alive);
  if (request.purpose == rest) kept.clear();
}

}  // namespace earmark::worker
