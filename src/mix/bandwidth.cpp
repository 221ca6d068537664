#include "mix/bandwidth.hpp"

#include <algorithm>

#include "mix/usual.hpp"

namespace earmark::mix {
namespace {

constexpr std::size_t lowest_cell = 20;  // 2 kHz; below it, the notes themselves make steps
constexpr float corner_drop = 6;         // dB, by which a filter is down at the frequency that names it

/// A fall of the spectrum that only a filter makes.
struct Cliff {
  float width;  ///< as a share of the frequency
  float drop;   ///< dB
};

constexpr Cliff cliffs[] = {{.width = 0.06f, .drop = 16},  // a codec or a resampler
                            {.width = 0.4f, .drop = 36}};  // a steep equaliser

float frequency_of(std::size_t cell) { return static_cast<float>(cell) * cell_width; }

/// A running median, which takes out single tones and keeps edges.
std::vector<float> without_tones(std::span<const float> levels) {
  constexpr std::size_t most_reach = 3;  // cells
  std::vector<float> smooth;
  for (std::size_t cell = 0; cell < levels.size(); ++cell) {
    const auto reach = std::min({most_reach, cell, levels.size() - 1 - cell});
    smooth.push_back(median_of(levels.subspan(cell - reach, 2 * reach + 1)));
  }
  return smooth;
}

/// The first cell from `from` on that is this low, or the last.
std::size_t first_below(std::span<const float> levels, std::size_t from, float level) {
  while (from + 1 < levels.size() && levels[from] > level) ++from;
  return from;
}

/// The cell at the corner of the lowest such cliff.
std::optional<std::size_t> find_cliff(std::span<const float> levels, Cliff cliff) {
  constexpr std::size_t narrowest = 4;  // cells
  const auto foot_of = [&](std::size_t top) {
    return top + std::max(narrowest, static_cast<std::size_t>(cliff.width * static_cast<float>(top)));
  };
  const auto drop_from = [&](std::size_t top) {
    return foot_of(top) < levels.size() ? levels[top] - levels[foot_of(top)] : 0;
  };
  for (std::size_t top = lowest_cell; foot_of(top) < levels.size(); ++top) {
    if (drop_from(top) < cliff.drop) continue;
    // A notch is no cutoff. Shaped dither does rise again, but not so far.
    if (std::ranges::max(levels.subspan(foot_of(top))) > levels[top] - cliff.drop / 2) continue;
    const float foot_level = levels[foot_of(top)];
    return first_below(levels, top, std::max(levels[top] - corner_drop, foot_level));
  }
  return {};
}

}  // namespace

std::optional<float> cutoff_of(const Hearing& hearing) {
  const auto levels = without_tones(hearing.spectrum);
  const auto sharp = find_cliff(levels, cliffs[0]);
  const auto steep = find_cliff(levels, cliffs[1]);
  // The wide measure also sees a sharp cliff, from some way below it.
  const bool is_apart =
      steep && (!sharp || frequency_of(*steep) * (1 + cliffs[1].width) < frequency_of(*sharp));
  const auto cell = is_apart ? steep : sharp;
  return cell ? std::optional(frequency_of(*cell)) : std::nullopt;
}

float bandwidth_of(const Hearing& hearing) {
  return cutoff_of(hearing).value_or(static_cast<float>(hearing.rate) / 2);
}

std::optional<float> roll_off(const Hearing& track, const Hearing& version) {
  constexpr float least_loss = 10;       // dB
  constexpr float deepest_shelf = 15;    // dB
  constexpr float highest_heard = 17e3;  // Hz
  const float top = std::min(bandwidth_of(version), highest_heard);
  const auto cells =
      std::min({track.spectrum.size(), version.spectrum.size(), static_cast<std::size_t>(top / cell_width)});
  if (cells <= lowest_cell) return {};

  std::vector<float> gains(cells);
  for (std::size_t cell = 0; cell < cells; ++cell)
    gains[cell] = track.spectrum[cell] - version.spectrum[cell];
  gains = without_tones(gains);
  const float passed = median_of(std::span(gains).first(lowest_cell));
  const auto deep = first_below(gains, lowest_cell, passed - least_loss);
  if (gains[deep] > passed - least_loss) return {};

  // Near the top, both may be down to their noise and so differ less.
  const auto above = std::span(gains).subspan(deep);
  if (median_of(above) > passed - corner_drop) return {};
  const bool is_steeper_than_shelf = gains[2 * deep / 3] - gains[deep] > corner_drop;
  if (!is_steeper_than_shelf && std::ranges::min(above) > passed - deepest_shelf) return {};
  return frequency_of(first_below(gains, lowest_cell, passed - corner_drop));
}

}  // namespace earmark::mix
