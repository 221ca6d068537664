#pragma once

#include <span>

#include "library/analysed.hpp"
#include "word/store.hpp"

namespace earmark::word {

/// What works out `yours` where the person has not settled it.
class Guesser {
 public:
  virtual ~Guesser() = default;

  /// Called before the first guess, and again after each change to the word. The store outlives this object.
  virtual void learn(const Store& store) = 0;

  /// A prediction for each track, with a score for each of the store's genres. The tracks are audio and ok,
  /// and have every model's answers. It may be called from several threads.
  virtual std::vector<Prediction> guess(std::span<const library::Analysed* const> tracks) const = 0;
};

}  // namespace earmark::word
