#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "midi/parse.hpp"

namespace earmark::features {

/// A set of MIDI pitches. `bottom`, `top` and `shape` need it to hold at least one.
class Pitches {
 public:
  void add(int pitch) { bits_ |= Bits{1} << pitch; }
  void add(Pitches other) { bits_ |= other.bits_; }
  void remove(int pitch) { bits_ &= ~(Bits{1} << pitch); }
  bool has(int pitch) const { return (bits_ >> pitch & 1) != 0; }
  int bottom() const { return low() != 0 ? std::countr_zero(low()) : 64 + std::countr_zero(high()); }
  int top() const { return high() != 0 ? 127 - std::countl_zero(high()) : 63 - std::countl_zero(low()); }

  /// Calls `visit` with each pitch, from the bottom up.
  void for_each(auto visit) const {
    for (auto bits = low(); bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
    for (auto bits = high(); bits != 0; bits &= bits - 1) visit(64 + std::countr_zero(bits));
  }

  /// Bit i says that a pitch lies i semitones above the lowest.
  std::uint64_t shape() const { return static_cast<std::uint64_t>(bits_ >> bottom()); }

  /// Bit i says that a pitch is i mod 12.
  unsigned classes() const {
    // Every shift is by whole octaves: 60, 120 (which is 64 + 56), 36, 12 and 24 semitones.
    std::uint64_t folded = low() | static_cast<std::uint64_t>(bits_ >> 60) | high() >> 56;
    folded |= folded >> 36;
    return (folded | folded >> 12 | folded >> 24) & 0xfff;
  }

 private:
  using Bits = unsigned __int128;
  std::uint64_t low() const { return static_cast<std::uint64_t>(bits_); }
  std::uint64_t high() const { return static_cast<std::uint64_t>(bits_ >> 64); }
  Bits bits_ = 0;
};

/// The notes that start within 35 ms of the first of them.
struct Chord {
  static constexpr int most_notes = 12;  ///< features pair notes, so a cluster would cost its square

  double start = 0;                   ///< seconds
  std::span<const midi::Note> notes;  ///< one for each pitch, from the bottom up; the outer ones, if too many
  Pitches struck;
  Pitches sounding;  ///< the struck pitches, and earlier ones that are held for more than 80 ms yet
};

/// A piece as a sequence of chords. The order of notes that start together makes no difference to it.
class Chords {
 public:
  explicit Chords(std::span<const midi::Note> notes_by_start);
  Chords(const Chords&) = delete;
  Chords& operator=(const Chords&) = delete;

  std::span<const Chord> all() const { return chords_; }

 private:
  std::vector<midi::Note> notes_;
  std::vector<Chord> chords_;
};

}  // namespace earmark::features
