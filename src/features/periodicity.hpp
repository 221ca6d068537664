#pragma once

#include "base/matrix.hpp"

namespace earmark::features {

/// How strongly a curve repeats, seen in two ways. One favours a tempo's fractions, and the other its
/// multiples.
class Periodicity {
 public:
  /// From an autocorrelation over the frames of a patch, which is 1 at lag 0.
  explicit Periodicity(Vector autocorrelation);

  const Vector& autocorrelation() const { return autocorrelation_; }

  /// The logarithm of the spectrum at this tempo, against that around it.
  float prominence(double bpm) const;

 private:
  Vector autocorrelation_;
  Vector spectrum_;
};

/// The autocorrelation after one beat of this tempo. It is 0 beyond the length of a patch.
float repetition(const Vector& autocorrelation, double bpm);

}  // namespace earmark::features
