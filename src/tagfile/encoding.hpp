#pragma once

#include <tstring.h>

#include <string>
#include <string_view>

namespace earmark::tagfile {

using Encoding = TagLib::String::Type;

inline TagLib::ByteVector byte_vector(std::string_view bytes) {
  return {bytes.data(), static_cast<unsigned>(bytes.size())};
}

/// From UTF-8.
inline std::string encoded(std::string_view text, Encoding encoding) {
  const auto bytes = TagLib::String(byte_vector(text), Encoding::UTF8).data(encoding);
  return {bytes.begin(), bytes.end()};
}

/// To UTF-8, up to the first NUL.
inline std::string decoded(std::string_view bytes, Encoding encoding) {
  return TagLib::String(byte_vector(bytes), encoding).to8Bit(true);
}

/// The bytes before the first NUL.
inline std::string_view before_nul(std::string_view bytes) { return bytes.substr(0, bytes.find('\0')); }

}  // namespace earmark::tagfile
