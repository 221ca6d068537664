#pragma once

#include "earmark/review.hpp"
#include "yours/learner.hpp"

namespace earmark::yours {

/// Estimated from a sample of the tracks that are not answered.
Standing standing_of(Learner& learner);

}  // namespace earmark::yours
