#pragma once

#include "earmark/review.hpp"
#include "yours/learner.hpp"

namespace earmark::yours {

Standing standing_of(Learner& learner);

}  // namespace earmark::yours
