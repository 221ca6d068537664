#pragma once

#include <string_view>

#include "tagfile/fields.hpp"

namespace earmark::tagfile {

/// The values less those that rippers and shops put where they have nothing to say, such as "Unknown".
Values without_placeholders(std::string_view field, Values values);

}  // namespace earmark::tagfile
