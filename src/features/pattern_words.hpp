#pragma once

#include <cstdint>
#include <span>
#include <string>

/// The columns of `score` and `composition` in musical words. Each column is a bucket of one family's hash
/// table, so its name tells only the family, and the rest is told by a token that was counted there.
namespace earmark::features {

using Token = std::span<const std::int64_t>;

/// Such as "chord_spacing_57".
std::string score_column_name(int column);
std::string composition_column_name(int column);

/// Such as "chord spacing: major 3rd on C3–F3". With an empty token, just the family.
std::string score_words(int column, Token token);
std::string composition_words(int column, Token token);

/// Such as "melody: like C D C".
std::string melody_words(int column);

}  // namespace earmark::features
