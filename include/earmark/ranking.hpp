#pragma once

#include <vector>

#include "earmark/model.hpp"

#pragma GCC visibility push(default)

/// For models, such as the composer's, that know that much music has none of their labels.
namespace earmark {

/// Whether the model keeps some probability for "none that I know".
bool has_none(const Model& model);

/// That probability: what the scores of such a model leave of 1.
float chance_of_none(const Prediction& prediction);

/// Whether the answer is "none that I know", and not just unsure.
bool is_none(const Prediction& prediction, const Model& model);

/// Whether the model's answers are written with their runners-up: it has a "none", and many labels.
bool shows_runners_up(const Model& model);

/// The `count` likeliest labels, best first, sure or not.
std::vector<Guess> likeliest(const Prediction& prediction, const Model& model, std::size_t count = 3);

}  // namespace earmark

#pragma GCC visibility pop
