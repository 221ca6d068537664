#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace earmark::os {

/// Converts from `charset`, which is named as iconv names it, to UTF-8. A byte that is no part of a character
/// becomes U+FFFD. Nothing if the system does not know the charset.
std::optional<std::string> from_charset(std::string_view bytes, const char* charset);

}  // namespace earmark::os
