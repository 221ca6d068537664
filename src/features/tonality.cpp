#include "features/tonality.hpp"

#include <array>
#include <bit>

namespace earmark::features {
namespace {

/// Temperley's profiles (1999), doubled to whole numbers so that every processor picks the same key.
constexpr std::array<int, 12> major_profile = {10, 4, 7, 4, 9, 8, 4, 9, 4, 7, 3, 8};
constexpr std::array<int, 12> minor_profile = {10, 4, 7, 9, 4, 8, 4, 9, 7, 4, 3, 8};

}  // namespace

Tonality tonality_of(std::span<const Chord> chords) {
  std::array<int, 24> counts{};  // two octaves, so that any twelve in a row are a transposition
  for (const Chord& chord : chords) {
    for (auto bits = chord.sounding.classes(); bits != 0; bits &= bits - 1) ++counts[std::countr_zero(bits)];
  }
  for (int i = 0; i < 12; ++i) counts[i + 12] = counts[i];

  Tonality best;
  int best_fit = -1;
  for (const bool minor : {false, true}) {
    const auto& profile = minor ? minor_profile : major_profile;
    for (std::uint8_t tonic = 0; tonic < 12; ++tonic) {
      int fit = 0;
      for (int degree = 0; degree < 12; ++degree) fit += counts[tonic + degree] * profile[degree];
      if (fit <= best_fit) continue;
      best_fit = fit;
      best = {.tonic = tonic, .minor = minor};
    }
  }
  return best;
}

}  // namespace earmark::features
