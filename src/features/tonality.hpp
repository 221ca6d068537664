#pragma once

#include <cstdint>
#include <span>

#include "features/chords.hpp"

namespace earmark::features {

/// The key of some written chords.
struct Tonality {
  std::uint8_t tonic = 0;  ///< a pitch class; 0 is C
  bool minor = false;

  bool operator==(const Tonality&) const = default;
};

/// The key whose profile best fits the pitch classes that sound in these chords.
Tonality tonality_of(std::span<const Chord> chords);

}  // namespace earmark::features
