#pragma once

#include "tagging/rewrite.hpp"

namespace earmark::tagging {

/// Gives each job whose file has moved since it was tagged the path that the library now has for it. A job
/// gets an error if its file has left and cannot be found, even if another tagged file has taken its name.
void follow_moves(std::span<Job> jobs, Journal& journal, const Settings& settings);

}  // namespace earmark::tagging
