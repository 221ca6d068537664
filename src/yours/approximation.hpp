#pragma once

#include "yours/regression.hpp"

namespace earmark::yours {

/// A fit whose time grows in step with the rows, and whose memory does not: ridge regression on the points
/// and on a Nyström map of them. Groups are held out in a few folds.
class Approximation {
 public:
  /// The landmarks of the map are drawn from these, which are not added.
  explicit Approximation(const Lessons& sample);

  void add(const Lessons& lessons);

  /// With held-out scores for some of the lessons that were added.
  Fit fit(const Lessons& tested) const;

 private:
  /// The normal equations of one fold.
  struct Sums {
    Matrix normal;
    Matrix moments;
  };

  Matrix inputs_of(const Matrix& points) const;
  Matrix weights_without(std::size_t fold) const;

  Matrix landmarks_;
  Matrix whitening_;
  std::vector<Sums> folds_;
};

Fit fit_approximately(const Lessons& lessons);

}  // namespace earmark::yours
