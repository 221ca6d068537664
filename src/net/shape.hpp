#pragma once

#include <array>
#include <string_view>

/// What musicnn (Pons and Serra 2019) was trained with.
namespace earmark::net {

inline constexpr int sample_rate = 16000;  // Hz
inline constexpr int fft_size = 512;
inline constexpr int hop = 256;
inline constexpr int bands = 96;
inline constexpr int frames = 187;                  // in a patch
inline constexpr int patch_samples = frames * hop;  // 2.992 s

inline constexpr std::array timbral_widths = {38, 67};  // bands

/// The maximum and the mean of each channel that pruning leaves: 64, 20, 64 and 64 from the four stages.
inline constexpr int pooled_size = 2 * (64 + 20 + 64 + 64);
inline constexpr int unit_count = 200;

// clang-format off
inline constexpr std::array<std::string_view, 50> tag_names = {
    "rock", "pop", "alternative", "indie", "electronic", "female vocalists", "dance", "00s", "alternative rock",
    "jazz", "beautiful", "metal", "chillout", "male vocalists", "classic rock", "soul", "indie rock", "Mellow",
    "electronica", "80s", "folk", "90s", "chill", "instrumental", "punk", "oldies", "blues", "hard rock",
    "ambient", "acoustic", "experimental", "female vocalist", "guitar", "Hip-Hop", "70s", "party", "country",
    "easy listening", "sexy", "catchy", "funk", "electro", "heavy metal", "Progressive rock", "60s", "rnb",
    "indie pop", "sad", "House", "happy"};
// clang-format on

}  // namespace earmark::net
