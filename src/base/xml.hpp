#pragma once

#include <string>
#include <string_view>

namespace earmark {

/// Any bytes, as the text of an XML element or of an attribute in double quotes.
std::string xml_text(std::string_view text);

}  // namespace earmark
