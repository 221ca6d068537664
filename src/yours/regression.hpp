#pragma once

#include "learn/stages.hpp"
#include "yours/roster.hpp"

/// Gaussian process regression on a person's labels. Its prior mean comes from the genre model.
namespace earmark::yours {

inline constexpr float greatest_radius = 0.3f;  ///< a cosine distance; see Regression::radii

/// What it learns from, a row for each example.
struct TrainingSet {
  Matrix points;             ///< from an Embedding
  Matrix priors;             ///< the prior mean for each label
  Matrix targets;            ///< 1 for the right label. What is left of 1 is for none of them
  Vector noise;              ///< the variance of each row's targets
  std::vector<Hash> groups;  ///< rows of one group are held out together
};

struct Regression {
  Matrix support;         ///< points of examples
  Matrix kernel_weights;  ///< a row for each of those
  Matrix linear_weights;  ///< a row for each coordinate, or none
  Vector radii;           ///< the cosine distance from each point of `support` to the next, within limits
  float sharpness = 1;    ///< for `sharpened`

  /// A probability for each label. Far from every example, it fades to `trust` times the prior.
  Matrix probabilities(const Matrix& points, const Matrix& priors, float trust) const;

  /// The same, from the points' `kernel` with the support.
  Matrix probabilities(const Matrix& points, const Matrix& similarities, const Matrix& priors,
                       float trust) const;

  void fields(auto&& field) {
    field(support);
    field(kernel_weights);
    field(linear_weights);
    field(radii);
    field(sharpness);
  }
};

/// A regression that is not calibrated yet, and the scores that its examples got without their group.
struct Fit {
  Regression regression;
  Matrix held_out;  ///< from all the other groups

  /// From just the groups that came before. Questions are chosen for being hard given the earlier answers,
  /// which biases `held_out` but not these. An approximate fit repeats `held_out` here.
  Matrix prequential;

  Matrix root;  ///< of an exact fit: W, such that W Wᵀ is the inverse of the covariance of the targets
};

/// The prior covariance of each point of `a` with each of `b`.
Matrix kernel(const MatrixView& a, const MatrixView& b);

/// Its time grows with the cube of the rows. The rows of a group must be next to each other.
Fit fit_exactly(const TrainingSet& data);

}  // namespace earmark::yours
