#pragma once

#include "mix/passage.hpp"

namespace earmark::mix {

/// How far a measure may stray before it is worth a word, in its own unit.
struct Tolerance {
  float version;  ///< from another version of the same track
  float other;    ///< from other music
  float spread;   ///< the standard deviation within an album, which a few tracks cannot tell
};

/// A measure of any part of a track.
struct Gauge {
  std::function<float(const Moment&)> read;
  Tolerance tolerance;

  /// How much more ours has than theirs, if that is not just the difference of the readings.
  std::function<float(const Moment& ours, const Moment& theirs)> contrast;
};

struct Difference {
  float value = 0;
  float reference = 0;
  float contrast = 0;
  Place place;  ///< if it is only in a passage, the numbers are that passage's
};

/// Decides whether and where a track differs from one reference or several.
class Comparison {
 public:
  /// The hearings must outlive it. The first reference is the most typical.
  Comparison(const Hearing& track, std::span<const Hearing> references);

  const Hearing& track() const { return track_; }
  std::span<const Hearing> references() const { return references_; }
  bool is_version() const { return delay_.has_value(); }
  double delay() const { return delay_.value_or(0); }

  std::optional<Difference> difference(const Gauge& gauge) const;

  /// For a measure that only a whole track has.
  std::optional<Difference> difference(const std::function<float(const Hearing&)>& read,
                                       Tolerance tolerance) const;

 private:
  bool stands_out(Usual contrasts, Tolerance tolerance) const;
  std::optional<Difference> difference_in_passage(const Gauge& gauge, float sign) const;

  const Hearing& track_;
  std::span<const Hearing> references_;
  Moment whole_;
  std::vector<Moment> wholes_;  ///< of the references

  std::optional<double> delay_;  ///< in seconds, of a reference that is a version of the track
  std::vector<Moment>
      twins_;                ///< that version's moment for each of the track's; empty ones where it has none
  bool is_in_step_ = false;  ///< whether the twins begin at the very same point of the music
};

}  // namespace earmark::mix
