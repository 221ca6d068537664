#include "audio/read_ahead.hpp"

#include <algorithm>

namespace earmark::audio {
namespace {

constexpr std::int64_t piece_size = 128 << 10;  // bytes: the most that Linux asks of many drives at once
constexpr std::size_t pieces_ahead = 16;

}  // namespace

void ReadAhead::expect(std::span<const os::ByteRange> ranges) {
  pieces_.clear();
  for (const auto& range : ranges) {
    for (auto begin = range.begin; begin < range.end; begin += piece_size) {
      pieces_.push_back({.begin = begin, .end = std::min(begin + piece_size, range.end)});
    }
  }
  passed_ = 0;
  asked_ = 0;
  note_read(0);
}

void ReadAhead::note_read(std::int64_t offset) {
  while (passed_ < pieces_.size() && pieces_[passed_].end <= offset) ++passed_;
  const auto end = std::min(passed_ + pieces_ahead, pieces_.size());
  for (asked_ = std::max(asked_, passed_); asked_ < end; ++asked_) os::prefetch(file_, pieces_[asked_]);
}

}  // namespace earmark::audio
