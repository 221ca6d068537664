#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// A last comment that holds the hash of all before it, by which Earmark knows a file of its own until
/// somebody edits it.
namespace earmark {

enum class CommentStyle : std::uint8_t { m3u, markup };

std::string sealed(std::string_view text, CommentStyle style);

bool is_sealed(std::string_view text);

}  // namespace earmark
