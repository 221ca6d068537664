#include "mix/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "mix/alignment.hpp"
#include "mix/usual.hpp"

namespace earmark::mix {
namespace {

float contrast_of(const Gauge& gauge, const Moment& ours, const Moment& theirs) {
  return gauge.contrast ? gauge.contrast(ours, theirs) : gauge.read(ours) - gauge.read(theirs);
}

}  // namespace

Comparison::Comparison(const Hearing& track, std::span<const Hearing> references)
    : track_(track), references_(references), whole_(track.whole()) {
  for (const auto& reference : references) wholes_.push_back(reference.whole());
  if (references.size() == 1) delay_ = delay_of_version(track, references[0]);
  if (!delay_) return;

  constexpr double slack = 0.01;  // as a share of a moment
  const auto& theirs = references[0].moments;
  const double step = track.moments[0].seconds;
  if (std::abs(theirs[0].seconds - step) > slack * step) return;
  const auto shift = std::lround(*delay_ / step);
  is_in_step_ = std::abs(*delay_ / step - static_cast<double>(shift)) < slack;
  for (auto at = shift; at < shift + std::ssize(track.moments); ++at) {
    twins_.push_back(at >= 0 && at < std::ssize(theirs) ? theirs[at] : Moment{});
  }
}

/// Whether the track lies beyond the references' usual range by a margin, which grows with their spread.
bool Comparison::stands_out(Usual contrasts, Tolerance tolerance) const {
  constexpr float deviations_in_range =
      2.56f;                         // from the 10th to the 90th percentile of a normal distribution
  constexpr float prior_tracks = 4;  // the weight of the tolerance's spread
  constexpr float deviations = 2;    // of margin, for many references
  constexpr float doubt = 2;         // it widens the margin for a few, whose range is too narrow
  float margin = is_version() ? tolerance.version : tolerance.other;
  if (references_.size() > 1) {
    const auto count = static_cast<float>(references_.size());
    const float seen = (contrasts.high - contrasts.low) / deviations_in_range;
    const float spread = std::lerp(tolerance.spread, seen, count / (count + prior_tracks));
    margin = std::max(margin, deviations * spread * (1 + doubt / count));
  }
  return contrasts.low > margin || contrasts.high < -margin;
}

/// A difference from a version, in the direction of `sign`, that one passage has and the rest has not.
std::optional<Difference> Comparison::difference_in_passage(const Gauge& gauge, float sign) const {
  constexpr float quietest = 25;  // LU below each track
  // A passage is less evidence than a track, and less still if the moments of the two are cut differently.
  const float least = gauge.tolerance.version * (is_in_step_ ? 1.5f : 3.0f);
  const std::size_t shortest = is_in_step_ ? 4 : 10;  // moments

  std::vector<float> scores;
  for (std::size_t i = 0; i < twins_.size(); ++i) {
    const auto& ours = track_.moments[i];
    const bool is_heard = twins_[i].seconds > 0 && (ours.loudness() > whole_.loudness() - quietest ||
                                                    twins_[i].loudness() > wholes_[0].loudness() - quietest);
    const float excess = is_heard ? sign * contrast_of(gauge, ours, twins_[i]) - least : 0;
    scores.push_back(std::clamp(excess, -least, least));
  }
  const auto passage = best_passage(scores);
  if (passage.size() < shortest) return {};

  const auto ours = sum_of(track_.moments, passage);
  const auto theirs = sum_of(twins_, passage);
  const float contrast = contrast_of(gauge, ours, theirs);
  Moment our_rest;
  Moment their_rest;
  for (std::size_t i = 0; i < twins_.size(); ++i) {
    if (twins_[i].seconds == 0 || (i >= passage.first && i < passage.end)) continue;
    our_rest += track_.moments[i];
    their_rest += twins_[i];
  }
  const bool has_rest =
      our_rest.seconds > ours.seconds / 4 && our_rest.loudness() > whole_.loudness() - quietest;
  const float elsewhere = sign * contrast_of(gauge, our_rest, their_rest);
  if (sign * contrast < least || !has_rest || elsewhere > gauge.tolerance.version) return {};
  return Difference{.value = gauge.read(ours),
                    .reference = gauge.read(theirs),
                    .contrast = contrast,
                    .place = {.kind = Place::Kind::only, .passage = passage}};
}

std::optional<Difference> Comparison::difference(const Gauge& gauge) const {
  const auto contrasts =
      usual_of(wholes_, [&](const Moment& theirs) { return contrast_of(gauge, whole_, theirs); });
  const float sign = std::copysign(1.0f, contrasts.middle);
  const bool differs = stands_out(contrasts, gauge.tolerance);
  if (auto found = difference_in_passage(gauge, sign)) return found;
  if (!differs) return difference_in_passage(gauge, -sign);

  const float value = gauge.read(whole_);
  const auto usual = usual_of(wholes_, gauge.read);
  if (sign > 0 ? value <= usual.high : value >= usual.low) return {};

  // A moment has the difference if it shows half of it.
  const float offset = contrasts.middle / 2 - contrast_of(gauge, whole_, wholes_[0]);
  const auto excess = [&](const Moment& moment) {
    const auto& theirs = twins_.empty() ? wholes_[0] : twins_[&moment - track_.moments.data()];
    return sign * (contrast_of(gauge, moment, theirs) + offset);
  };
  return Difference{.value = value,
                    .reference = usual.middle,
                    .contrast = contrasts.middle,
                    .place = place_of(track_, excess)};
}

std::optional<Difference> Comparison::difference(const std::function<float(const Hearing&)>& read,
                                                 Tolerance tolerance) const {
  const float value = read(track_);
  const auto contrasts = usual_of(references_, [&](const Hearing& other) { return value - read(other); });
  if (!stands_out(contrasts, tolerance)) return {};
  return Difference{.value = value, .reference = value - contrasts.middle, .contrast = contrasts.middle};
}

}  // namespace earmark::mix
