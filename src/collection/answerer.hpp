#pragma once

#include <memory>

#include "library/analysed.hpp"

namespace earmark::collection {

using library::Analysed;

/// The one place where features become answers.
class Answerer {
 public:
  explicit Answerer(std::vector<Model> models);

  const std::vector<Model>& models() const { return *models_; }

  /// The features that it needs. The first are those by which tracks are compared and music is known.
  library::Sets sets() const { return sets_; }

  /// Gives the tracks, whose analyses go by `sets`, their answers, and says which are not music. With no
  /// models it does neither. It may be called from several threads.
  void answer(std::span<Analysed> tracks) const;

 private:
  void answer_by(std::size_t set, std::span<Analysed> tracks) const;

  std::shared_ptr<const std::vector<Model>> models_;
  std::vector<const features::FeatureSet*> sets_;
};

/// A track's values of the first of an Answerer's sets. They are empty unless it is audio, and ok.
std::span<const float> sound_of(const Analysed& analysed);

}  // namespace earmark::collection
