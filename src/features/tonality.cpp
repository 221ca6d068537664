#include "features/tonality.hpp"

#include <algorithm>
#include <array>

namespace earmark::features {
namespace {

/// Temperley's profiles (1999), doubled to whole numbers so that every processor picks the same key.
constexpr std::array<float, 12> major_profile = {10, 4, 7, 4, 9, 8, 4, 9, 4, 7, 3, 8};
constexpr std::array<float, 12> minor_profile = {10, 4, 7, 9, 4, 8, 4, 9, 7, 4, 3, 8};

/// A table, since a loop over it is vectorised where one that shifts is not.
constexpr std::array<unsigned, 12> class_bits = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048};

}  // namespace

Tonality tonality_of(std::span<const Chord> chords) {
  std::array<int, 12> counts{};
  for (const Chord& chord : chords) {
    const unsigned classes = chord.sounding.classes();
    for (int i = 0; i < 12; ++i) counts[i] += static_cast<int>((classes & class_bits[i]) != 0);
  }
  std::array<float, 24> twice{};  // two octaves, so that any twelve in a row are a transposition
  for (int i = 0; i < 24; ++i) twice[i] = static_cast<float>(counts[i % 12]);

  std::array<float, 24> fits{};  // of the major keys, and then the minor
  for (int degree = 0; degree < 12; ++degree) {
    for (int tonic = 0; tonic < 12; ++tonic) {
      fits[tonic] += twice[tonic + degree] * major_profile[degree];
      fits[tonic + 12] += twice[tonic + degree] * minor_profile[degree];
    }
  }
  const auto best = std::ranges::max_element(fits) - fits.begin();
  return {.tonic = static_cast<std::uint8_t>(best % 12), .minor = best >= 12};
}

}  // namespace earmark::features
