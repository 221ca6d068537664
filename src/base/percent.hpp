#pragma once

#include <fmt/format.h>

#include <charconv>
#include <string>
#include <string_view>

namespace earmark {

/// The text with each byte for which `needs_escape` holds spelt as in a URL.
std::string percent_encoded(std::string_view text, auto needs_escape) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (needs_escape(byte)) {
      encoded += fmt::format("%{:02X}", byte);
    } else {
      encoded += c;
    }
  }
  return encoded;
}

/// The reverse. A percent sign without two hexadecimal digits after it stays.
inline std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned char byte = 0;
    const char* digits = text.data() + 1;
    const bool is_escape =
        text.size() > 2 && text[0] == '%' && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += is_escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

inline bool is_one_of(unsigned char byte, std::string_view bytes) {
  return bytes.find(static_cast<char>(byte)) != std::string_view::npos;
}

}  // namespace earmark
