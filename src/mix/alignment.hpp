#pragma once

#include "mix/hearing.hpp"

namespace earmark::mix {

/// If the two are versions of one track: by how many seconds the same music comes later in `other`.
std::optional<double> delay_of_version(const Hearing& track, const Hearing& other);

}  // namespace earmark::mix
