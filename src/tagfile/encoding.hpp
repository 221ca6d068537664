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

}  // namespace earmark::tagfile
