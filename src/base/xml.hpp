#pragma once

#include <string>
#include <string_view>

namespace earmark {

/// Text for an element or an attribute. XML has no way to hold control characters, U+FFFE or U+FFFF.
std::string xml_text(std::string_view text);

}  // namespace earmark
