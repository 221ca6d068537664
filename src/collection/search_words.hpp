#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace earmark::collection {

/// The words of a search, folded as names are. Folded names have no punctuation, so the "&" of "Simon &
/// Garfunkel" is left out. A search with no letters at all, such as "!!!", stays as it is.
std::vector<std::string> search_words(std::string_view text);

}  // namespace earmark::collection
