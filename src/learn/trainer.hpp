#pragma once

#include <memory>

#include "learn/learners.hpp"
#include "learn/select.hpp"
#include "learn/space.hpp"
#include "learn/truth.hpp"

namespace earmark::learn {

struct Method {
  const Learner* learner = nullptr;
  std::vector<float> settings;      ///< to choose among
  std::vector<ColumnRange> ranges;  ///< of a wide table's columns, to choose among
  Indices columns;                  ///< the only ones to use; empty for all
  Transform transform;
  bool select = false;
  std::uint64_t seed = 0;

  /// Whether the labels guide any choice, beyond the fit itself.
  bool has_choices() const { return select || settings.size() * ranges.size() > 1; }
};

struct Fit {
  std::shared_ptr<const Space> space;
  Stages stages;  ///< from the space to calibrated log odds
  std::size_t range = 0;
  float setting = 0;
  std::vector<SelectionStep> selection;
  Matrix
      held_out;  ///< each example's probabilities from the inner folds; empty if those had to split a group
  int inner_folds = 0;
};

/// Fits a method to any part of a table. Every choice, and the calibration, comes from folds inside that
/// part.
class Trainer {
 public:
  Trainer(Spaces& spaces, const Truth& truth, Method method);

  /// `examples` ascend. Without `needs_held_out`, the fit may lack those, which is quicker for many examples.
  Fit fit(const Indices& examples, bool needs_held_out = false) const;

  Matrix probabilities(const Fit& fit, const Indices& examples) const;

 private:
  std::vector<Stages> fit_each(const Space& space, const Indices& examples,
                               const std::vector<float>& settings) const;
  Matrix scores(const Space& space, const Stages& stages, const Indices& examples) const;
  std::vector<Matrix> held_out_scores(const Space& space, const Indices& examples,
                                      const std::vector<Fold>& folds,
                                      const std::vector<float>& settings) const;
  std::vector<SelectionStep> select(const Indices& examples, ColumnRange range, const Truth& inner) const;

  const Table& table_;
  const Truth& truth_;
  Method method_;
  bool exclusive_;
  std::vector<std::shared_ptr<const Space>> spaces_;  ///< one for each range
};

}  // namespace earmark::learn
