#pragma once

#include "tagging/rewrite.hpp"

namespace earmark::tagging {

/// Gives each job the path that its record's file has now, or else an error.
void follow_records(std::span<Job> jobs, Journal& journal, const Settings& settings);

}  // namespace earmark::tagging
