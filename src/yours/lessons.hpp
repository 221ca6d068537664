#pragma once

#include <functional>

#include "yours/calibration.hpp"
#include "yours/examples.hpp"
#include "yours/regression.hpp"
#include "yours/sounds.hpp"

/// From examples to a regression's input, and how well they then fared.
namespace earmark::yours {

/// How examples fared while their artist was held out.
struct Record {
  std::size_t examples = 0;
  std::size_t right = 0;
  std::size_t groups = 0;

  void fields(auto&& field) {
    field(examples);
    field(right);
    field(groups);
  }
};

/// The examples with each artist's together, where the first of them was.
std::vector<Example> by_artist(const std::vector<Example>& examples);

std::vector<TrackId> ids_of(const std::vector<Example>& examples);

/// Takes out of both the examples that were not heard.
void drop_unheard(std::vector<Example>& examples, Sounds& sounds);

/// `noise` is the variance of a correction. Tags have more.
Lessons lessons_of(const std::vector<Example>& examples, Matrix points, Matrix starts, float noise);

/// Sets the sharpness of a fit of these examples.
void calibrate(Fit& fit, const std::vector<Example>& examples, const Lessons& lessons, Belief belief);

Record record_of(const Fit& fit, const std::vector<Example>& examples);

}  // namespace earmark::yours
