#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#pragma GCC visibility push(default)

namespace earmark {

/// A minor is "Am" as standard, "8A" in Camelot and "1m" in Open Key.
enum class KeyStyle : std::uint8_t { standard, camelot, open };

/// One of the 24 major and minor keys.
struct Key {
  int tonic = 0;  ///< semitones above C, from 0 to 11
  bool minor = false;

  /// From any of the styles, or words such as "F♯ minor", "Gbmin" or "11A - F#m", in any letter case.
  static std::optional<Key> parse(std::string_view text);

  std::string name(KeyStyle style = KeyStyle::standard) const;

  /// Its hour on the Camelot wheel, from 1 to 12. Each hour is a fifth above the last.
  int camelot_number() const;

  /// Whether the two mix well: they are the same, a fifth apart, or relative major and minor.
  bool is_neighbour(Key other) const;

  bool operator==(const Key&) const = default;
};

}  // namespace earmark

#pragma GCC visibility pop
