#include "earmark/player.hpp"

#include <algorithm>
#include <cmath>

#include "library/kinds.hpp"
#include "player/cover.hpp"
#include "player/lanes.hpp"

namespace earmark {
namespace {

using library::Request;

constexpr std::uint64_t rate = library::playing_rate;
constexpr std::uint64_t channels = 2;
constexpr std::uint64_t sample_size = 2;  // bytes
constexpr std::uint64_t frame_size = channels * sample_size;
constexpr std::uint64_t header_size = 44;

constexpr std::size_t sound_workers = 2;  // for a track and the next
constexpr std::size_t cover_workers = 2;

std::uint64_t frames_in(double seconds) { return std::llround(seconds * rate); }

std::string little_endian(std::uint64_t number, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> (8 * i));
  return bytes;
}

/// A size of 32 bits ends at 6.7 hours. Its largest value tells players to go by the length of the file.
std::string wav_header(std::uint64_t frames) {
  constexpr std::uint64_t format_size = 16;
  constexpr std::uint64_t plain_pcm = 1;
  const auto chunk = [](const char* name, std::uint64_t size) {
    return name + little_endian(std::min<std::uint64_t>(size, UINT32_MAX), 4);
  };
  const auto data = chunk("data", frames * frame_size);
  const auto format = chunk("fmt ", format_size) + little_endian(plain_pcm, 2) + little_endian(channels, 2) +
                      little_endian(rate, 4) + little_endian(rate * frame_size, 4) +
                      little_endian(frame_size, 2) + little_endian(8 * sample_size, 2);
  const auto body = "WAVE" + format + data;
  return chunk("RIFF", body.size() + frames * frame_size) + body;
}

bool is_midi(const Track& track) { return library::medium_of(track.path) == features::Medium::midi; }

os::Stamp stamp_of(const Track& track) {
  const auto status = os::status_of(track.path);
  if (!status.failure.empty()) throw Error(track.path + ": " + status.failure);
  return status.stamp;
}

}  // namespace

struct Player::Parts {
  /// Where a file ends early, the rest is silence.
  std::string decode(const Track& track, std::uint64_t first_frame, std::uint64_t frames) {
    auto reply = sound.ask({.purpose = Request::Purpose::play,
                            .path = track.path,
                            .stamp = stamp_of(track),
                            .first_frame = static_cast<std::int64_t>(frames_in(track.start) + first_frame),
                            .frames = frames});
    if (!reply.failure.empty()) throw Error(track.path + ": " + reply.failure);
    reply.bytes.resize(frames * frame_size);
    return std::move(reply.bytes);
  }

  player::Lanes sound{sound_workers};
  player::Lanes covers{cover_workers};
};

Player::Player() : parts_(std::make_unique<Parts>()) {}

Player::~Player() = default;

void Player::warm_up() { parts_->sound.ask({.purpose = Request::Purpose::rest}); }

void Player::close_unused_files() { parts_->sound.rest_after(std::chrono::seconds(10)); }

std::uint64_t Player::size(const Track& track) {
  if (is_midi(track)) throw Error(track.path + ": MIDI holds notes, and no sound to play");
  if (track.status == Status::error) throw Error(track.path + ": " + cause_of(track));
  stamp_of(track);
  return header_size + frames_in(track.seconds) * frame_size;
}

std::string Player::read(const Track& track, std::uint64_t offset, std::uint64_t count) {
  const auto frames = frames_in(track.seconds);
  if (offset < header_size) return wav_header(frames).substr(offset, count);
  const auto first_frame = (offset - header_size) / frame_size;
  if (first_frame >= frames) return {};
  const auto bytes = parts_->decode(track, first_frame, std::min(frames - first_frame, rate));
  return bytes.substr((offset - header_size) % frame_size, count);
}

std::optional<Picture> Player::cover(const Track& track) {
  if (!is_midi(track)) {
    auto reply = parts_->covers.ask({.purpose = Request::Purpose::cover, .path = track.path});
    if (auto picture = player::picture_of(std::move(reply.bytes))) return picture;
  }
  const auto folder = std::filesystem::path(track.path).parent_path();
  if (auto picture = player::cover_in(folder)) return picture;
  if (library::is_disc_folder(folder.native())) return player::cover_in(folder.parent_path());
  return {};
}

double telling_spot(const Track& track) {
  constexpr double share = 1.0 / 3;  // about where a song's first chorus comes
  constexpr double least_left = 20;  // seconds
  return std::max(0.0, std::min(share * track.seconds, track.seconds - least_left));
}

}  // namespace earmark
