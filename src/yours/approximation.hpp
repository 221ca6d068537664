#pragma once

#include "yours/regression.hpp"

namespace earmark::yours {

/// Ridge regression on the points and on a Nyström map of them, in place of the exact Gaussian process. Its
/// time is linear in the rows, and its memory constant. Groups are held out in a few folds.
class Approximation {
 public:
  /// The map's landmarks are drawn from the sample. Its rows are learnt from only if they are added too.
  explicit Approximation(const TrainingSet& sample);

  void add(const TrainingSet& data);

  /// The fit to all that was added, with held-out scores for `tested`, which is a part of that.
  Fit fit(const TrainingSet& tested) const;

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

Fit fit_approximately(const TrainingSet& data);

}  // namespace earmark::yours
