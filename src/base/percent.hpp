#pragma once

#include <fmt/format.h>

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

inline bool is_one_of(unsigned char byte, std::string_view bytes) {
  return bytes.find(static_cast<char>(byte)) != std::string_view::npos;
}

}  // namespace earmark
