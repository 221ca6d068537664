#pragma once

#include <string>
#include <string_view>

namespace earmark {

/// Text in any encoding, as valid UTF-8. UTF-8 stays as it is. A byte order mark is obeyed and dropped.
/// Otherwise uchardet names the encoding, and where it cannot, the text is Windows-1252, which takes in
/// Latin-1. The more text, the better the answer, so convert what belongs together in one call.
std::string to_utf8(std::string_view bytes);

/// Whether the bytes begin with the byte order mark of UTF-16, in either order.
bool is_utf16(std::string_view bytes);

}  // namespace earmark
