#include "collection/search_words.hpp"

#include "earmark/text.hpp"

namespace earmark::collection {
namespace {

/// `folded` keeps punctuation only where there is nothing else, so a letter is put before it.
bool is_punctuation(const std::string& word) { return folded('a' + word) == "a"; }

}  // namespace

std::vector<std::string> search_words(std::string_view text) {
  std::vector<std::string> words;
  std::vector<std::string> marks;
  for (const auto& word : split(text, ' ')) {
    if (word.empty()) continue;
    auto& kind = is_punctuation(word) ? marks : words;
    kind.push_back(folded(word));
  }
  return words.empty() ? marks : words;
}

}  // namespace earmark::collection
