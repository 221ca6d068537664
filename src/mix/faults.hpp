#pragma once

#include "mix/hearing.hpp"

namespace earmark::mix {

/// What is wrong with a track whatever its style. The limits let ordinary loud masters and MP3s pass.
std::vector<Finding> faults_of(const Hearing& track);

}  // namespace earmark::mix
