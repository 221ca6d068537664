#pragma once

#include "yours/calibration.hpp"
#include "yours/examples.hpp"
#include "yours/regression.hpp"
#include "yours/sounds.hpp"

/// From examples to a regression's input, and from its held-out scores to a calibration and an accuracy.
namespace earmark::yours {

/// How many examples came out right while their artist was held out.
struct HeldOutCounts {
  std::size_t examples = 0;
  std::size_t right = 0;
  std::size_t groups = 0;

  void fields(auto&& field) {
    field(examples);
    field(right);
    field(groups);
  }
};

/// Takes out the examples that have no features, and their rows of `sounds`.
void drop_unheard(std::vector<Example>& examples, Sounds& sounds);

/// `noise` is the variance of a correction. Tags have more.
TrainingSet training_set_of(const std::vector<Example>& examples, Matrix points, Matrix priors, float noise);

/// Sets the sharpness of a fit of these examples.
void calibrate(Fit& fit, const std::vector<Example>& examples, const TrainingSet& data, SharpnessPrior prior);

HeldOutCounts held_out_counts(const Fit& fit, const std::vector<Example>& examples);

}  // namespace earmark::yours
