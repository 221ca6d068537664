#include "mix/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/clock_time.hpp"

namespace earmark::mix {
namespace {

struct Remedies {
  std::string_view for_less, for_more;
};

constexpr ByBand<Remedies> balance_remedies = {{
    {"add weight under the bass or the kick, or lower their high-pass filters",
     "high-pass the rumble, or turn down the sub of the bass and the kick"},
    {"raise the bass or the kick", "lower the bass or the kick, or high-pass what else plays there"},
    {"give the bass, the snare or the chords more body", "cut the boom in the bass, the guitars or the keys"},
    {"add warmth to the chords or the voice, or ease a cut there",
     "cut the mud in the chords and the reverb"},
    {"bring up the chords or the lead, or ease a scoop in the mids",
     "cut where the voice or the keys sound boxy"},
    {"bring the voice or the lead forward", "cut where the voice or the lead sounds nasal"},
    {"add presence to the voice, the guitars or the snare",
     "tame the harshness of the voice, the guitars or the lead"},
    {"add bite with a high shelf, or raise the hi-hats",
     "de-ess the voice, or lower the cymbals or a high shelf"},
    {"add air with a high shelf, or raise the cymbals", "turn down a high shelf, the cymbals or the hiss"},
}};

std::string where(const Finding& finding, Place::Kind kind) {
  if (kind == Place::Kind::throughout) return "throughout";
  return fmt::format("{}from {} to {}", kind == Place::Kind::mostly ? "most " : "", clock_time(finding.start),
                     clock_time(finding.end));
}

/// Where the clipped samples are: all of them if they keep together, and else the thickest.
Place place_of_clipping(const Hearing& track) {
  constexpr float nearly_all = 0.9f;
  constexpr float most_of_track = 0.7f;
  const auto all = sum_of(track.moments);
  std::vector<float> scores;
  for (const auto& moment : track.moments) {
    scores.push_back(moment.clipped_percentage() - all.clipped_percentage() / 2);
  }
  const auto passage = best_passage(scores);
  const auto inside = sum_of(track.moments, passage);
  if (inside.seconds > most_of_track * all.seconds) return {};
  const bool has_all = inside.clipped > nearly_all * all.clipped;
  return {.kind = has_all ? Place::Kind::only : Place::Kind::mostly, .passage = passage};
}

}  // namespace

std::string amount(float number) {
  constexpr float least_whole = 3;
  const float size = std::abs(number);
  return fmt::format("{:g}", size < least_whole ? std::round(10 * size) / 10 : std::round(size));
}

std::string frequency(float hertz) {
  if (hertz < 1000) return fmt::format("{:.0f} Hz", hertz);
  return fmt::format("{:g} kHz", std::round(hertz / 100) / 10);
}

std::string range_of(Bands bands) {
  const bool is_lowest = bands.first == 0;
  const bool is_highest = bands.end == band_count;
  if (is_lowest && is_highest) return {};
  if (is_lowest) return " below " + frequency(bands.high());
  if (is_highest) return " above " + frequency(bands.low());
  return fmt::format(" from {} to {}", frequency(bands.low()), frequency(bands.high()));
}

std::string_view balance_remedy(Bands bands, bool has_more) {
  const auto& remedies =
      balance_remedies[bands.first == 0 ? bands.end / 2 : (bands.first + bands.end - 1) / 2];
  return has_more ? remedies.for_more : remedies.for_less;
}

std::string_view width_remedy(Bands bands, bool has_more) {
  constexpr float highest_bass = 250;  // Hz
  if (bands.high() <= highest_bass) {
    return has_more ? "centre the bass and the kick, or high-pass the side signal"
                    : "lower the frequency below which the mix is made mono, if you want that spread";
  }
  return has_more ? "pan less widely, or turn down the stereo widener or the reverb"
                  : "pan the parts further apart, or add stereo reverb or doubles";
}

Finding worded(Finding finding, std::string_view what, const Hearing& track, Place place,
               std::string_view remedy) {
  const bool is_everywhere = place.kind == Place::Kind::throughout;
  const auto passage = is_everywhere ? Passage{.end = track.moments.size()} : place.passage;
  finding.start = sum_of(track.moments, {.end = passage.first}).seconds;
  finding.end = sum_of(track.moments, {.end = passage.end}).seconds;
  finding.advice = fmt::format("{}, {}: {}.", what, where(finding, place.kind), remedy);
  return finding;
}

Finding clipping_finding(const Hearing& track, float reference, std::string_view beside) {
  const float clipped = sum_of(track.moments).clipped_percentage();
  return worded({.measure = "clipping", .value = clipped, .reference = reference, .unit = "%"},
                fmt::format("{:.2g}% of the samples are clipped{}", std::min(clipped, 99.0f), beside), track,
                place_of_clipping(track),
                "lower the level into the master or the converter, and catch the peaks with a limiter");
}

Finding phase_finding(const Hearing& track, Bands bands, Place place, float reference,
                      std::string_view beside) {
  constexpr float inverted = -0.5f;  // a correlation that effects seldom reach
  constexpr float all_lost = 40;     // dB
  const auto heard = place.kind == Place::Kind::only ? sum_of(track.moments, place.passage) : track.whole();
  const float correlation = heard.correlation(bands);
  const float loss = heard.mono_loss(bands);
  const auto range = range_of(bands);
  const auto what =
      fmt::format("Left and right are out of phase{} (correlation {:+.2f}{}) and {} in mono", range,
                  correlation, beside, loss > all_lost ? "cancel" : "lose " + amount(loss) + " dB");
  return worded({.measure = "phase",
                 .value = correlation,
                 .reference = reference,
                 .low = range.empty() ? 0 : bands.low(),
                 .high = range.empty() ? 0 : bands.high()},
                what, track, place,
                correlation < inverted
                    ? "flip the polarity of one channel, on the master or on the part that has it"
                    : "look for a flipped channel, a stereo widener or a short delay on one side");
}

}  // namespace earmark::mix
