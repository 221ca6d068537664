#pragma once

#include "earmark/learn.hpp"
#include "training/dataset.hpp"

namespace earmark::training {

/// Evaluates recipes on the same folds, and tests each against the others. `sets` are their features.
std::vector<Evaluation> compare(const Dataset& data, const std::vector<Recipe>& recipes,
                                const std::vector<features::Joined>& sets, const Protocol& protocol,
                                const Settings& settings);

}  // namespace earmark::training
