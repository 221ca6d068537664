#include "mix/faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mix/bandwidth.hpp"
#include "mix/words.hpp"

namespace earmark::mix {
namespace {

using Fault = std::optional<Finding>;

Fault clipping(const Hearing& track) {
  constexpr float most_clipped = 0.05f;  // percent; mastering often shaves off a few peaks
  constexpr float most_in_a_moment = 1;
  const auto worst = std::ranges::max(track.moments, {}, &Moment::clipped);
  const bool is_clipped = sum_of(track.moments).clipped_percentage() > most_clipped ||
                          100 * worst.clipped / track.moments[0].seconds > most_in_a_moment;
  return is_clipped ? Fault(clipping_finding(track, most_clipped, "")) : std::nullopt;
}

Fault peak(const Hearing& track) {
  // In dBTP. Most loud masters pass 0 a little, and lossy coding adds to that.
  const float highest = track.is_lossless ? 1.5f : 3.5f;
  if (track.true_peak <= highest) return {};
  const auto& moments = track.moments;
  const auto height = [](const Moment& moment) { return moment.at_peak / moment.seconds; };
  const auto at = static_cast<std::size_t>(std::ranges::max_element(moments, {}, height) - moments.begin());
  return worded({.measure = "peak", .value = track.true_peak, .reference = highest, .unit = "dBTP"},
                fmt::format("True peaks reach {:+.1f} dBTP and will clip in a player", track.true_peak),
                track, {.kind = Place::Kind::mostly, .passage = {at, at + 1}},
                "set a true-peak limiter's ceiling to -1 dBTP");
}

Fault phase(const Hearing& track) {
  constexpr float lowest = -0.1f;          // correlation; wide reverb gives about 0
  constexpr float lowest_in_part = -0.4f;  // in the bass, or for a while
  constexpr Bands bass{.end = 2};
  constexpr float faintest_bass = -15;  // dB from the loudness
  constexpr float shortest = 8;         // seconds
  constexpr float quietest = 15;        // LU below the track
  const auto whole = track.whole();

  std::vector<float> scores;
  for (const auto& moment : track.moments) {
    const bool is_heard = moment.loudness() > whole.loudness() - quietest;
    scores.push_back(is_heard && moment.correlation() < lowest_in_part ? 1 : -1);
  }
  const auto passage = best_passage(scores);
  const auto inside = sum_of(track.moments, passage);
  auto outside = sum_of(track.moments, {.end = passage.first});
  outside += sum_of(track.moments, {passage.end, track.moments.size()});
  if (inside.seconds >= shortest && outside.seconds >= shortest && outside.correlation() > 0) {
    return phase_finding(track, {}, {.kind = Place::Kind::only, .passage = passage}, lowest_in_part, "");
  }

  const auto fault_in = [&](Bands bands, float limit) {
    const auto place = place_of(track, [&](const Moment& moment) { return -moment.correlation(bands); });
    return phase_finding(track, bands, place, limit, "");
  };
  const bool is_bass_out = whole.balance(bass) > faintest_bass && whole.correlation(bass) < lowest_in_part;
  if (is_bass_out && whole.correlation({.first = bass.end + 1}) > 0) return fault_in(bass, lowest_in_part);
  if (whole.correlation() < lowest) return fault_in({}, lowest);
  return {};
}

Fault bandwidth(const Hearing& track) {
  constexpr float lowest = 14'500;           // Hz; an MP3 of 128 kbit/s reaches 16 kHz
  constexpr float lowest_lossless = 19'700;  // Hz; the filters of converters begin at 20 kHz
  const auto cutoff = cutoff_of(track);
  const float value = bandwidth_of(track);
  const float limit = track.is_lossless && cutoff ? lowest_lossless : lowest;
  if (value >= limit) return {};

  auto what = "There is nothing above " + frequency(value);
  const char* remedy = "open the low-pass filter, or look for a source or an export of low quality";
  if (static_cast<float>(track.rate) / 2 < lowest) {
    what += ", as the sample rate is " + frequency(static_cast<float>(track.rate));
    remedy = "export at 44.1 kHz or more";
  } else if (value >= lowest) {
    what += ", as in a lossless file that was made from an MP3 or the like";
    remedy = "go back to the lossless source, unless you filtered it yourself";
  }
  return worded({.measure = "bandwidth",
                 .value = value,
                 .reference = limit,
                 .unit = "Hz",
                 .low = value,
                 .high = band_edges.back()},
                what, track, {}, remedy);
}

Fault mono(const Hearing& track) {
  const auto whole = track.whole();
  if (!whole.is_mono()) return {};
  return worded(
      {.measure = "width", .value = 100 * whole.side_share(), .unit = "%"},
      track.channels == 1 ? "It is mono, with one channel" : "It is mono, with left and right the same",
      track, {}, "unless that is meant, export in stereo and look for a mono switch on the master");
}

Fault pan(const Hearing& track) {
  constexpr float most = 6;     // dB
  constexpr float silent = 40;  // dB
  const float pan = track.whole().pan();
  if (std::abs(pan) <= most) return {};
  const auto* weak = pan > 0 ? "left" : "right";
  const auto what = std::abs(pan) > silent
                        ? fmt::format("The {} channel is silent", weak)
                        : fmt::format("The {} channel is {} dB weaker than the other", weak, amount(pan));
  const auto place = place_of(track, [&](const Moment& moment) { return moment.pan() / pan - 0.5f; });
  return worded({.measure = "pan", .value = pan, .reference = std::copysign(most, pan), .unit = "dB"}, what,
                track, place, "centre the master's pan, and check the routing of both channels");
}

Fault dynamics(const Hearing& track) {
  constexpr float least_crest = 6;  // dB; loud masters have 8 to 10
  constexpr float loud = -9;        // LUFS; a quiet drone has few peaks by nature
  const auto whole = track.whole();
  if (whole.crest() >= least_crest || whole.loudness() < loud) return {};
  return worded(
      {.measure = "dynamics", .value = whole.crest(), .reference = least_crest, .unit = "dB"},
      fmt::format("It is squashed, with peaks only {} dB above the average level", amount(whole.crest())),
      track, place_of(track, [&](const Moment& moment) { return least_crest - moment.crest(); }),
      "drive the limiter less, since streaming services turn it down anyway");
}

Fault loudness(const Hearing& track) {
  // A quiet piece that uses its headroom is no fault, and nor is a mix with 6 dB left for mastering.
  constexpr float quietest = -24;     // LUFS
  constexpr float lowest_peak = -12;  // dBTP
  constexpr float ceiling = -1;       // dBTP
  if (track.loudness >= quietest || track.true_peak >= lowest_peak) return {};
  return worded({.measure = "loudness", .value = track.loudness, .reference = quietest, .unit = "LUFS"},
                fmt::format("It is very quiet, at {:.0f} LUFS with peaks of {:.0f} dBTP", track.loudness,
                            track.true_peak),
                track, {}, fmt::format("raise the master by up to {} dB", amount(ceiling - track.true_peak)));
}

}  // namespace

std::vector<Finding> faults_of(const Hearing& track) {
  std::vector<Finding> faults;
  for (const auto check : {clipping, peak, phase, bandwidth, mono, pan, dynamics, loudness}) {
    if (auto fault = check(track)) faults.push_back(std::move(*fault));
  }
  return faults;
}

}  // namespace earmark::mix
