#pragma once

#include "earmark/explain.hpp"
#include "report/page.hpp"

namespace earmark::report {

/// An explanation's JSON without any path. Of a file or folder that it is `like`, only the name is left.
Json data_of(const Explanation& explanation);

}  // namespace earmark::report
