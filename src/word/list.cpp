#include "word/list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "earmark/error.hpp"
#include "earmark/examples.hpp"
#include "earmark/text.hpp"
#include "tagfile/fields.hpp"

namespace earmark::word {
namespace {

constexpr int longest_chain = 100;  // of renamings; only a circle is longer

Labels names_in(const std::string& cell) { return tagfile::split_values({&cell, 1}); }

}  // namespace

List::List(GenreList rows) {
  for (auto& row : rows) {
    row.from = trimmed(row.from);
    const auto names = names_in(row.to);
    std::ranges::for_each(names, as_label);
    if (!row.from.empty()) {
      rows_.push_back({.from = row.from, .to = tagfile::joined(names)});
      index(rows_.size() - 1);
    }
  }
  // A genre that no row renames stands for itself.
  for (const auto& row : rows) {
    for (const auto& name : names_in(row.to)) {
      if (row_of(name)) continue;
      rows_.push_back({.from = name, .to = name});
      index(rows_.size() - 1);
    }
  }
  meanings_.resize(rows_.size());
  for (std::size_t row = 0; row < rows_.size(); ++row) resolve(row, 0);
}

void List::index(std::size_t row) {
  const auto& from = rows_[row].from;
  const auto first = row_by_name_.emplace(from, row).first->second;
  if (rows_[first].to != rows_[row].to) {
    throw Error(fmt::format(R"("{}" has two meanings: "{}" and "{}")", from, rows_[first].to, rows_[row].to));
  }
  row_by_key_.emplace(label_key(from), row);
}

std::optional<std::size_t> List::row_of(const std::string& name) const {
  if (const auto found = row_by_name_.find(name); found != row_by_name_.end()) return found->second;
  if (const auto found = row_by_key_.find(label_key(name)); found != row_by_key_.end()) return found->second;
  return {};
}

const Labels& List::resolve(std::size_t row, int depth) {
  auto& meaning = meanings_[row];
  if (meaning) return *meaning;
  if (depth > longest_chain)
    throw Error(fmt::format("the renaming of \"{}\" goes in a circle", rows_[row].from));
  Labels genres;
  for (const auto& name : names_in(rows_[row].to)) {
    const auto next = row_of(name).value_or(row);
    const auto some = next == row ? Labels{as_genre(name)} : resolve(next, depth + 1);
    genres.insert(genres.end(), some.begin(), some.end());
  }
  return meaning.emplace(tagfile::split_values(genres));
}

/// In the spelling that the list first had for it.
std::string List::as_genre(const std::string& name) {
  const auto [found, is_new] = genre_by_key_.emplace(label_key(name), as_label(name));
  if (is_new) genres_.push_back(found->second);
  return found->second;
}

const Labels* List::meaning_of(std::string_view name) const {
  const auto row = rows_.empty() ? std::nullopt : row_of(std::string(name));
  if (!row) return nullptr;
  const auto& meaning = meanings_[*row];
  return meaning ? &*meaning : nullptr;
}

}  // namespace earmark::word
