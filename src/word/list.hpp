#pragma once

#include <optional>
#include <unordered_map>

#include "earmark/word.hpp"
#include "word/saying.hpp"

namespace earmark::word {

/// A person's genres, and what other names mean in them. Names match however they are spelt.
class List {
 public:
  List() = default;

  /// A name under `to` that is itself renamed is followed. Throws if a name is unfit for a label, has two
  /// meanings, or leads in a circle.
  explicit List(GenreList rows);

  bool empty() const { return rows_.empty(); }
  const GenreList& rows() const { return rows_; }

  /// In the order of the rows.
  const Labels& genres() const { return genres_; }

  /// The genres that a tag or a model's label stands for: none for a placeholder, and null if the list does
  /// not know the name.
  const Labels* meaning_of(std::string_view name) const;

 private:
  void index(std::size_t row);
  std::optional<std::size_t> row_of(const std::string& name) const;
  const Labels& resolve(std::size_t row, int depth);
  std::string as_genre(const std::string& name);

  GenreList rows_;
  Labels genres_;
  std::unordered_map<std::string, std::string> genre_by_key_;
  std::vector<std::optional<Labels>> meanings_;  ///< of each row
  std::unordered_map<std::string, std::size_t> row_by_name_;
  std::unordered_map<std::string, std::size_t> row_by_key_;  ///< the first with that label_key
};

}  // namespace earmark::word
