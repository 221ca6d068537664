#include "cli/set.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/console.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

constexpr const char* line_format = "{:>3}  {:>7}  {:>7}  {:<8}  {:>6}  {}";

std::string bpm_cell(const Mixing& mixing) {
  if (!mixing.bpm) return "- ";
  return decimal(*mixing.bpm, 2) + (mixing.bpm_is_sure ? ' ' : '?');
}

std::string key_cell(const Mixing& mixing) {
  if (!mixing.key) return "  -";
  return fmt::format("{:>3} {}{}", mixing.key->name(KeyStyle::camelot), mixing.key->name(),
                     mixing.key_is_sure ? "" : "?");
}

/// Why a step is rough, such as "tempo +9%, key 8A to 3B".
std::string roughness(const Mixing& from, const Mixing& to) {
  const auto step = step_between(from, to);
  std::vector<std::string> causes;
  if (!step.tempo_change) {
    causes.emplace_back("no tempo");
  } else if (!step.tempo_fits) {
    causes.push_back(fmt::format("tempo {:+.1f}%", 100 * *step.tempo_change));
  }
  if (!from.key || !to.key) {
    causes.emplace_back("no key");
  } else if (!step.key_fits) {
    causes.push_back(
        fmt::format("key {} to {}", from.key->name(KeyStyle::camelot), to.key->name(KeyStyle::camelot)));
  }
  return fmt::to_string(fmt::join(causes, ", "));
}

}  // namespace

std::vector<std::string> set_lines(const Playlist& set) {
  std::vector lines = {fmt::format(line_format, "#", "Start", "BPM ", "Key", "Energy", "Track")};
  Mixing before;
  double start = 0;
  for (std::size_t i = 0; i < set.songs.size(); ++i) {
    const auto& track = set.songs[i];
    const auto mixing = mixing_of(track);
    if (i > 0 && !step_between(before, mixing).is_smooth()) {
      lines.push_back("  ! rough: " + roughness(before, mixing));
    }
    lines.push_back(fmt::format(line_format, i + 1, clock_time(start), bpm_cell(mixing), key_cell(mixing),
                                mixing.energy ? decimal(*mixing.energy, 2) : "-",
                                printable(display_name(track))));
    before = mixing;
    start += track.seconds;
  }
  return lines;
}

std::string set_summary(const Playlist& set) {
  if (set.songs.size() < 2) return {};
  std::size_t in_tempo = 0;
  std::size_t in_key = 0;
  for (std::size_t i = 1; i < set.songs.size(); ++i) {
    const auto step = step_between(mixing_of(set.songs[i - 1]), mixing_of(set.songs[i]));
    if (step.tempo_fits) ++in_tempo;
    if (step.key_fits) ++in_key;
  }
  return fmt::format("{}: {} within {:.0f}% in tempo, {} between neighbouring keys.",
                     counted(set.songs.size() - 1, "step"), in_tempo, 100 * most_tempo_change, in_key);
}

}  // namespace earmark::cli
