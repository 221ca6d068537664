#pragma once

#include <map>
#include <set>

#include "features/joined.hpp"

namespace earmark::features {

/// What some columns of MIDI features count, in musical words. A hashed column may count several patterns, so
/// it is told by the one that is commonest in these files. A file that cannot be read is passed over.
std::map<int, std::string> meanings_of(const Joined& set, const std::set<int>& columns,
                                       const std::set<std::string>& files);

}  // namespace earmark::features
