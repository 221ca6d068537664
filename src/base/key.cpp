#include "earmark/key.hpp"

#include <cctype>
#include <map>

#include "earmark/text.hpp"

namespace earmark {
namespace {

constexpr int semitones = 12;
constexpr int minor_third = 3;
constexpr int fifth = 7;

// As DJ programs spell them.
constexpr std::string_view major_tonics[] = {"C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"};
constexpr std::string_view minor_tonics[] = {"C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B"};

/// Its place on the circle of fifths, which a minor key shares with its relative major.
int fifths_above_c(Key key) {
  const int relative_major = key.minor ? key.tonic + minor_third : key.tonic;
  return relative_major * fifth % semitones;
}

struct Accidental {
  std::string_view spelling;
  int shift;  ///< in semitones
};
constexpr Accidental accidentals[] = {{"", 0},   {"#", 1},  {"♯", 1},    {"sharp", 1},
                                      {"b", -1}, {"♭", -1}, {"flat", -1}};

bool starts_with_digit(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) != 0;
}

/// In lower case, without spaces, hyphens, colons or the zero of "08A".
std::string plain(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('0') && starts_with_digit(text.substr(1))) text.remove_prefix(1);
  std::string letters;
  for (const unsigned char letter : text) {
    const bool is_filler = letter == ' ' || letter == '-' || letter == ':';
    if (!is_filler) letters += static_cast<char>(std::tolower(letter));
  }
  return letters;
}

using Spellings = std::map<std::string, Key, std::less<>>;

void add_modes(Spellings& spellings, const std::string& note, int tonic) {
  for (const char* mode : {"", "maj", "major"}) spellings[note + mode] = {.tonic = tonic, .minor = false};
  for (const char* mode : {"m", "min", "minor", "(m)", "(min)", "(minor)", ",min", ",minor", "/minor"}) {
    spellings[note + mode] = {.tonic = tonic, .minor = true};
  }
}

Spellings all_spellings() {
  Spellings spellings;
  for (int tonic = 0; tonic < semitones; ++tonic) {
    for (const bool minor : {false, true}) {
      const Key key{.tonic = tonic, .minor = minor};
      spellings[plain(key.name(KeyStyle::camelot))] = key;
      spellings[plain(key.name(KeyStyle::open))] = key;
    }
    const bool is_natural = major_tonics[tonic].size() == 1;
    if (!is_natural) continue;
    for (const auto& [spelling, shift] : accidentals) {
      add_modes(spellings, plain(major_tonics[tonic]).append(spelling),
                (tonic + shift + semitones) % semitones);
    }
  }
  return spellings;
}

std::optional<Key> look_up(std::string_view text) {
  static const auto spellings = all_spellings();
  const auto found = spellings.find(plain(text));
  if (found == spellings.end()) return {};
  return found->second;
}

/// Some programs write two notations, as "8A - Am", "Am 8A" or "8A (Am)", two keys, as "8A/9A", or a tuning
/// in cents, as "A#m +50".
std::string_view first_key_in(std::string_view text) {
  if (starts_with_digit(text)) return text.substr(0, text.find_first_of(" /(,"));
  text = trimmed(text.substr(0, text.find_first_of("/(,")));
  const auto space = text.rfind(' ');
  if (space == std::string_view::npos) return text;
  const auto last = text.substr(space + 1);
  const bool is_code = starts_with_digit(last) && look_up(last);
  const bool is_tuning =
      (last.starts_with('+') || last.starts_with('-')) && starts_with_digit(last.substr(1));
  return is_code || is_tuning ? text.substr(0, space) : text;
}

}  // namespace

std::optional<Key> Key::parse(std::string_view text) {
  if (const auto key = look_up(text)) return key;
  return look_up(first_key_in(trimmed(text)));
}

std::string Key::name(KeyStyle style) const {
  if (style == KeyStyle::camelot) return std::to_string(camelot_number()) + (minor ? 'A' : 'B');
  if (style == KeyStyle::open) return std::to_string(fifths_above_c(*this) + 1) + (minor ? 'm' : 'd');
  return minor ? std::string(minor_tonics[tonic]) + 'm' : std::string(major_tonics[tonic]);
}

int Key::camelot_number() const {
  constexpr int hour_of_c = 8;
  return (fifths_above_c(*this) + hour_of_c - 1) % semitones + 1;
}

bool Key::is_neighbour(Key other) const {
  const int hours = (camelot_number() - other.camelot_number() + semitones) % semitones;
  return hours == 0 || (minor == other.minor && (hours == 1 || hours == semitones - 1));
}

}  // namespace earmark
