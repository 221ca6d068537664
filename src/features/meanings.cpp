#include "features/meanings.hpp"

#include <algorithm>

#include "features/composition.hpp"
#include "features/midi_sets.hpp"
#include "features/pattern_words.hpp"
#include "features/score.hpp"
#include "os/files.hpp"

namespace earmark::features {
namespace {

using TokenCounts = std::map<std::vector<std::int64_t>, int>;

struct HashedSet {
  const FeatureSet* set;
  void (*list_tokens)(std::span<const midi::Note> notes, const OnToken& take);
  std::string (*words)(int column, Token token);
};

constexpr HashedSet hashed_sets[] = {
    {.set = &score_set, .list_tokens = list_score_tokens, .words = score_words},
    {.set = &composition_set, .list_tokens = list_composition_tokens, .words = composition_words}};

/// Those of a joined set's columns that are in this part, counted from the part's first.
std::vector<int> columns_in(const FeatureSet& part, const Joined& set, const std::set<int>& columns) {
  std::vector<int> own;
  const auto first = set.first_column_of(part);
  for (const int column : columns) {
    if (first && column >= *first && column < *first + part.columns) own.push_back(column - *first);
  }
  return own;
}

/// Empty if there is none.
Token commonest(const TokenCounts& counts) {
  if (counts.empty()) return {};
  return std::ranges::max_element(counts, {}, &TokenCounts::value_type::second)->first;
}

std::map<int, TokenCounts> tokens_in(const HashedSet& hashed, const std::vector<int>& columns,
                                     const std::set<std::string>& files) {
  std::map<int, TokenCounts> tokens;
  if (columns.empty()) return tokens;
  std::vector<TokenCounts*> counts_of(hashed.set->columns);
  for (const int column : columns) counts_of[column] = &tokens[column];
  const OnToken count = [&](std::uint32_t column, Token token) {
    if (auto* counts = counts_of[column]) ++(*counts)[{token.begin(), token.end()}];
  };
  for (const auto& file : files)
    failure_of([&] { hashed.list_tokens(midi::parse(read_file(file, midi::size_limit)).notes, count); });
  return tokens;
}

}  // namespace

std::map<int, std::string> meanings_of(const Joined& set, const std::set<int>& columns,
                                       const std::set<std::string>& files) {
  std::map<int, std::string> meanings;
  for (const int column : columns_in(melody_set, set, columns))
    meanings[set.first_column_of(melody_set).value() + column] = melody_words(column);
  for (const auto& hashed : hashed_sets) {
    for (const auto& [column, counts] : tokens_in(hashed, columns_in(*hashed.set, set, columns), files))
      meanings[set.first_column_of(*hashed.set).value() + column] = hashed.words(column, commonest(counts));
  }
  return meanings;
}

}  // namespace earmark::features
