#pragma once

#include "earmark/learn.hpp"
#include "features/joined.hpp"
#include "learn/trainer.hpp"

namespace earmark::training {

/// The probability from which a trained model is sure.
inline float usual_threshold(bool exclusive) { return exclusive ? 0.6f : 0.5f; }

/// Throws an Error if the recipe's parts do not exist or go together.
void check(const Recipe& recipe, const features::Joined& set);

/// The recipe with its defaults filled in, for this many training rows.
learn::Method method_of(const Recipe& recipe, const features::Joined& set, Index rows, std::uint64_t seed);

/// The depth of melody that a fit used, or 0 for other features.
int depth_of(const features::Joined& set, const learn::Method& method, const learn::Fit& fit);

/// A few words that tell it from other recipes.
std::string name_of(const Recipe& recipe, const features::Joined& set, const learn::Learner& learner);

/// In words, with what the fits chose.
std::string describe(const features::Joined& set, const learn::Method& method,
                     std::span<const learn::Fit> fits);

}  // namespace earmark::training
