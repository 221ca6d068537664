#include "base/seal.hpp"

#include <fmt/format.h>
#include <xxhash.h>

namespace earmark {
namespace {

std::string seal_of(std::string_view text, CommentStyle style) {
  const auto hash = XXH64(text.data(), text.size(), 0);
  if (style == CommentStyle::m3u) return fmt::format("#EARMARK:{:016x}\n", hash);
  return fmt::format("<!-- EARMARK:{:016x} -->\n", hash);
}

bool is_sealed_in(std::string_view text, CommentStyle style) {
  const auto seal_size = seal_of("", style).size();
  return text.size() >= seal_size && text.ends_with(seal_of(text.substr(0, text.size() - seal_size), style));
}

}  // namespace

std::string sealed(std::string_view text, CommentStyle style) {
  return std::string(text) + seal_of(text, style);
}

bool is_sealed(std::string_view text) {
  return is_sealed_in(text, CommentStyle::m3u) || is_sealed_in(text, CommentStyle::markup);
}

}  // namespace earmark
