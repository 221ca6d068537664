#include "earmark/mixing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>

#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "tagfile/tempo_key.hpp"

namespace earmark {
namespace {

/// A number with a decimal point or comma, or `if_blank`.
std::optional<double> number_in(std::string_view text, std::optional<double> if_blank = {}) {
  std::string digits(trimmed(text));
  if (digits.empty()) return if_blank;
  std::ranges::replace(digits, ',', '.');
  const char* end = digits.data() + digits.size();
  double number = 0;
  const auto parsed = std::from_chars(digits.data(), end, number, std::chars_format::fixed);
  if (parsed.ec != std::errc() || parsed.ptr != end || !std::isfinite(number)) return {};
  return number;
}

/// A single number stands for a range of this `width` around it.
std::optional<NumberRange> range_in(std::string_view text, double highest, double width) {
  const auto ends = split(text, '-');
  if (ends.size() == 1) {
    const auto middle = number_in(text);
    if (!middle || *middle > highest) return {};
    return NumberRange{.least = *middle - width / 2, .most = *middle + width / 2};
  }
  if (ends.size() != 2 || trimmed(text) == "-") return {};
  const auto least = number_in(ends[0], 0);
  const auto most = number_in(ends[1], highest);
  if (!least || !most || *least > *most || *most > highest) return {};
  return NumberRange{.least = *least, .most = *most};
}

/// A tag that Earmark wrote may be rounded, and doubled or halved as the person asked. If it still agrees
/// with the tempo that was heard, this gives it that tempo's decimals.
double unrounded(double tagged, double heard) {
  constexpr double rounding = 0.5;  // BPM
  const double alike = heard * std::exp2(std::round(std::log2(tagged / heard)));
  return std::abs(alike - tagged) <= rounding ? alike : tagged;
}

void take_tempo(const Track& track, Mixing& mixing) {
  const auto* heard = track.predictions.find("tempo");
  if (heard != nullptr && heard->number > 0) {
    mixing.bpm = heard->number;
    mixing.bpm_is_sure = heard->sure || heard->said;
  }
  if (heard != nullptr && heard->said) return;
  const bool is_own = track.bpm_tag.starts_with(tagfile::own_bpm_mark);
  const auto tagged = tagfile::parse_bpm(std::string_view(track.bpm_tag).substr(is_own ? 1 : 0));
  if (!tagged) return;
  mixing.bpm = is_own && mixing.bpm ? unrounded(*tagged, *mixing.bpm) : *tagged;
  mixing.bpm_is_sure = true;
}

void take_key(const Track& track, Mixing& mixing) {
  const auto* heard = track.predictions.find("key");
  const bool is_said = heard != nullptr && heard->said;
  if (!is_said && !track.key_tag.empty()) mixing.key = Key::parse(track.key_tag);
  if (!mixing.key && heard != nullptr && !heard->labels.empty()) {
    mixing.key = Key::parse(heard->labels[0].label);
  }
  mixing.key_is_sure = mixing.key.has_value();
  if (!mixing.key && heard != nullptr && heard->familiar && !is_said) {
    mixing.key = Key::parse(heard->best.label);
  }
}

}  // namespace

NumberRange parse_bpm_range(std::string_view text) {
  constexpr double whole_bpm = 1;
  if (const auto range = range_in(text, std::numeric_limits<double>::infinity(), whole_bpm)) return *range;
  throw Error(fmt::format("\"{}\" is not a range of tempo, such as 120-130", text));
}

NumberRange parse_energy_range(std::string_view text) {
  constexpr double tenth = 0.1;
  if (const auto range = range_in(text, 1, tenth)) return *range;
  throw Error(fmt::format("\"{}\" is not a range of energy from 0 to 1, such as 0.6-0.9", text));
}

bool has_tempo(const NumberRange& range, double bpm) {
  constexpr double half_a_tenth = 0.05;
  return bpm > range.least - half_a_tenth && bpm < range.most + half_a_tenth;
}

Mixing mixing_of(const Track& track) {
  Mixing mixing;
  take_tempo(track, mixing);
  take_key(track, mixing);
  const auto* energy = track.predictions.find("energy");
  if (energy != nullptr) mixing.energy = energy->number;
  return mixing;
}

Step step_between(const Mixing& from, const Mixing& to) {
  Step step{.key_fits = from.key && to.key && from.key->is_neighbour(*to.key)};
  if (!from.bpm || !to.bpm) return step;
  double ratio = *to.bpm / *from.bpm;
  if (ratio > std::numbers::sqrt2) {
    ratio /= 2;
  } else if (ratio < 1 / std::numbers::sqrt2) {
    ratio *= 2;
  }
  step.tempo_change = ratio - 1;
  step.tempo_fits = std::max(ratio, 1 / ratio) <= 1 + most_tempo_change;  // whichever deck is moved
  return step;
}

}  // namespace earmark
