// The parts of each token, and the widths of their bins, are those of score.cpp and composition.cpp.

#include "features/pattern_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "features/composition.hpp"
#include "features/melody.hpp"
#include "features/score.hpp"

namespace earmark::features {
namespace {

using Part = std::int64_t;

constexpr Part octave = 12;
constexpr Part no_limit = 128;

std::string_view letter(Part pitch) {
  constexpr std::string_view letters[] = {"C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"};
  return letters[pitch % octave];
}

std::string note(Part pitch) { return fmt::format("{}{}", letter(pitch), pitch / octave - 1); }
std::string notes_in(Part bin, Part width) {
  return fmt::format("{}–{}", note(bin * width), note(bin * width + width - 1));
}
std::string velocities_in(Part bin, Part width) {
  return fmt::format("velocity {}–{}", bin * width, bin * width + width - 1);
}

std::string interval(Part semitones) {
  constexpr const char* names[] = {"unison",    "minor 2nd", "major 2nd", "minor 3rd", "major 3rd",
                                   "4th",       "tritone",   "5th",       "minor 6th", "major 6th",
                                   "minor 7th", "major 7th", "octave"};
  return semitones <= octave ? names[semitones] : fmt::format("{} semitones", semitones);
}

std::string_view or_more(Part value, Part limit) { return std::abs(value) == limit ? "+" : ""; }

std::string step(Part semitones, Part limit = no_limit) {
  if (semitones == 0) return "stays";
  return fmt::format("{} {}{}", semitones > 0 ? "up" : "down", interval(std::abs(semitones)),
                     or_more(semitones, limit));
}

std::string size(Part notes, Part limit) {
  return notes == 1 ? "single note" : fmt::format("{}{} notes", notes, or_more(notes, limit));
}

/// The inverse of log_step.
double from_log(Part step, double steps) { return std::exp2(static_cast<double>(step) / steps); }
std::string seconds(Part step, double steps) { return fmt::format("{:.2g} s", from_log(step, steps)); }
std::string times(Part step, double steps = 1) { return fmt::format("×{:.3g}", from_log(step, steps)); }

/// A bit for each semitone above C.
std::string on_c(Part bits, bool with_octaves = false) {
  constexpr int low_c = 36;
  std::vector<std::string> names;
  for (int i = 0; i < 64; ++i) {
    if ((bits >> i & 1) != 0) names.push_back(with_octaves ? note(low_c + i) : std::string(letter(i)));
  }
  return fmt::format("like {}", fmt::join(names, " "));
}

std::string from_c(const std::vector<Part>& intervals) {
  std::string words = "like C";
  Part pitch = 0;
  for (const Part semitones : intervals) {
    pitch += semitones;
    words += fmt::format(" {}", letter(pitch));
  }
  return words;
}

std::string_view mode(Part is_minor) { return is_minor != 0 ? "minor" : "major"; }

std::string spacing(Token t) {
  if (t.size() == 2) return fmt::format("{} on {}", interval(t[1]), notes_in(t[0], 6));
  return fmt::format("{} below {}, on {}", interval(t[1]), interval(t[2]), notes_in(t[0], octave));
}

std::string figure(Token t) {
  return fmt::format("{}, {}, {}{}", interval(t[1] >> 16), interval(t[1] >> 8 & 0xff), interval(t[1] & 0xff),
                     t[0] != 0 ? ", from the bass" : "");
}

std::string harmony(Token t) { return fmt::format("{}, over {} chords", on_c(t[1]), t[0]); }

std::string voice(Token t) {
  const auto move = [](Part semitones) { return semitones > octave ? "enters" : step(semitones); };
  return fmt::format("{}, {}; {} over the bass, in {}", move(t[1]), move(t[0]), interval(t[2]),
                     notes_in(t[3], 2 * octave));
}

std::string tune_rhythm(Token t) {
  return fmt::format("{}, {}, length {}", step(t[1], 7), step(t[0], 7), times(t[2]));
}

std::string compass(Token t) {
  if (t.size() == 2) return fmt::format("{} to {}", notes_in(t[0], 4), notes_in(t[1], 4));
  return fmt::format("{} struck, {} to {}", size(t[2], 6), notes_in(t[0], 6), notes_in(t[1], 6));
}

std::string rest(Token t) {
  constexpr Part shortest = -13;  // the step of 10 ms, and of all below it
  return fmt::format("{} after {}, with {} between onsets", t[0] == shortest ? "none" : seconds(t[0], 2),
                     size(t[2], 4), seconds(t[1], 1));
}

std::string modulation(Token t) {
  if (t[0] == 2) return fmt::format("a chord {}, in C {}", on_c(t[2]), mode(t[1]));
  return fmt::format("like {} {} {} C {}", letter(t[3]), mode(t[2]), t[0] == 0 ? "within" : "after",
                     mode(t[1]));
}

std::string recurrence(Token t) {
  const auto ago = [&](Part wait) {
    const Part limit = t[0] == 0 ? 33 : 9;
    return wait == 0 ? "new"
                     : fmt::format("as {}{} chords ago", std::min(wait, limit), wait >= limit ? "+" : "");
  };
  if (t[0] == 0) return fmt::format("chord {}, motif {}", ago(t[1]), ago(t[2]));
  return fmt::format("top {}, bass {}, {}", ago(t[1]), ago(t[2]), size(t[3], 3));
}

struct Wording {
  std::string_view family;
  std::string (*tell)(Token token);
};

// Both lists are in the order of the blocks of columns.
constexpr Wording score_wordings[] = {
    {"chord shape", [](Token t) { return on_c(t[0], true); }},
    {"chord spacing", spacing},
    {"run or broken chord", figure},
    {"close harmony", harmony},
    {"wide harmony", harmony},
    {"scale", harmony},
    {"harmonic rhythm", [](Token t) { return fmt::format("{}, for {}", on_c(t[0]), seconds(t[1], 0.7)); }},
    {"voice leading", voice},
    {"melodic leaps", [](Token t) { return fmt::format("{}, {}", step(t[1], 24), step(t[0], 24)); }},
    {"melody and rhythm", tune_rhythm},
    {"rhythm",
     [](Token t) { return fmt::format("lengths {}, {}, {}", times(t[2]), times(t[1]), times(t[0])); }},
    {"compass", compass},
    {"dynamics", [](Token t) { return fmt::format("{} in {}", velocities_in(t[0], 4), notes_in(t[1], 6)); }},
    {"dynamics and pace",
     [](Token t) {
       return fmt::format("{}, {}, next in {}", velocities_in(t[0], 6), size(t[2], 4), seconds(t[1], 2));
     }},
    {"touch",
     [](Token t) {
       return fmt::format("held {}, {}, in {}", seconds(t[0], 2), velocities_in(t[1], 8),
                          notes_in(t[2], octave));
     }},
    {"accent",
     [](Token t) {
       return fmt::format("velocity {:+} in its phrase, which is {:+}; {}", 5 * t[0], 5 * t[1],
                          seconds(t[2], 0.7));
     }},
    {"chord balance",
     [](Token t) {
       return fmt::format("top note {:+} in velocity and {:+} ms, {}{} octaves up", 5 * t[0], 8 * t[1], t[2],
                          or_more(t[2], 2));
     }},
    {"rubato", [](Token t) { return fmt::format("length {}, at {}", times(t[0], 8), seconds(t[1], 2)); }},
    {"rest", rest}};

constexpr Wording composition_wordings[] = {
    {"chord spacing", spacing},
    {"chord shape", [](Token t) { return fmt::format("{}, bass {}", on_c(t[0], true), step(t[1], 3)); }},
    {"pitch", [](Token t) { return fmt::format("{}, {}", note(t[0]), size(t[1], 4)); }},
    {"run or broken chord", figure},
    {"short figure",
     [](Token t) {
       return fmt::format("{} below {}, struck now {:03b}", interval(t[0]), interval(t[1]), t[2]);
     }},
    {"close harmony", harmony},
    {"timed harmony",
     [](Token t) { return fmt::format("{}, within {} s", on_c(t[1]), t[0] == 0 ? 0.5 : 1.5); }},
    {"scale degrees", [](Token t) { return fmt::format("{}, in C {}", on_c(t[1]), mode(t[0])); }},
    {"modulation", modulation},
    {"counterpoint",
     [](Token t) {
       return fmt::format("top {}, bass {}, to {}", step(t[1], 5), step(t[2], 5), interval(t[0]));
     }},
    {"voice leading", voice},
    {"note pair",
     [](Token t) { return fmt::format("{} from {} back, {}", step(t[2]), t[0], size(t[1], 3)); }},
    {"outline",
     [](Token t) {
       return fmt::format("top {}, bass {}, over {} chords", step(t[1], 12), step(t[2], 2), t[0]);
     }},
    {"melody",
     [](Token t) { return fmt::format("{}, {}, {}", step(t[2], 12), step(t[1], 12), step(t[0], 12)); }},
    {"melody and rhythm", tune_rhythm},
    {"repetition", recurrence}};

static_assert(std::size(score_wordings) * score_block == score_columns);
static_assert(std::size(composition_wordings) * composition_block == composition_columns);

std::string name_in(const Wording& wording, std::uint32_t bucket) {
  auto name = fmt::format("{}_{}", wording.family, bucket);
  std::ranges::replace(name, ' ', '_');
  return name;
}

std::string words_in(const Wording& wording, Token token) {
  return token.empty() ? std::string(wording.family)
                       : fmt::format("{}: {}", wording.family, wording.tell(token));
}

}  // namespace

std::string score_column_name(int column) {
  return name_in(score_wordings[column / score_block], column % score_block);
}

std::string composition_column_name(int column) {
  return name_in(composition_wordings[column / composition_block], column % composition_block);
}

std::string score_words(int column, Token token) {
  return words_in(score_wordings[column / score_block], token);
}

std::string composition_words(int column, Token token) {
  return words_in(composition_wordings[column / composition_block], token);
}

std::string melody_words(int column) {
  const auto intervals = melody_intervals(column);
  return "melody: " + from_c({intervals.begin(), intervals.end()});
}

}  // namespace earmark::features
