#pragma once

#include <cstdint>
#include <span>

namespace earmark::audio {

/// A recording as mono samples. Features see only this, so they cannot read a name or a tag.
class Sound {
 public:
  virtual ~Sound() = default;

  /// The true length, whatever a header claims. It costs nothing once a read has reached the end.
  virtual double seconds() = 0;

  /// Fills `out` from sample `start` on, at `rate` Hz, and returns how many there were: fewer only at the
  /// end.
  virtual std::size_t read(int rate, std::int64_t start, std::span<float> out) = 0;
};

}  // namespace earmark::audio
