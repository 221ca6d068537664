#include "os/charset.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

namespace earmark::os {

std::optional<std::string> from_charset(std::string_view bytes, const char* charset) {
  const iconv_t opened = iconv_open("UTF-8", charset);
  if (opened == reinterpret_cast<iconv_t>(-1)) return {};
  const std::unique_ptr<void, decltype(&iconv_close)> converter(opened, &iconv_close);

  std::string text;
  // With no input, iconv gives up a letter that it held back in case an accent followed.
  const auto convert = [&](char** input, std::size_t* input_left) {
    std::array<char, 4096> buffer;
    char* output = buffer.data();
    std::size_t room = buffer.size();
    const bool stopped = iconv(opened, input, input_left, &output, &room) == static_cast<std::size_t>(-1);
    const bool valid = !stopped || errno == E2BIG;
    text.append(buffer.data(), output);
    return valid;
  };

  const std::size_t code_unit = std::string_view(charset).starts_with("UTF-16") ? 2 : 1;  // bytes
  char* input = const_cast<char*>(bytes.data());  // iconv does not write to it
  std::size_t left = bytes.size();
  while (left > 0) {
    if (convert(&input, &left)) continue;
    text += "\ufffd";
    const auto skipped = std::min(code_unit, left);
    input += skipped;
    left -= skipped;
  }
  convert(nullptr, nullptr);
  return text;
}

}  // namespace earmark::os
