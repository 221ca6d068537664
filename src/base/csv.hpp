#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace earmark {

/// A table as a spreadsheet saves it.
struct Csv {
  struct Row {
    std::size_t number;              ///< as a spreadsheet counts, from 1
    std::vector<std::string> cells;  ///< one for each column of the header, trimmed
  };

  std::vector<std::string> header;
  std::vector<Row> rows;  ///< without the empty ones

  /// The column of this name, in any letter case. Two of them are an Error.
  std::optional<std::size_t> column(std::string_view name) const;
  /// The same, for one that must be there.
  std::size_t required_column(std::string_view name) const;
};

/// Reads UTF-8, UTF-16 with its mark, or a code page, with commas, semicolons, tabs or bars. The header is
/// the first row that has a cell named `key`. The apostrophe that csv_row puts before a formula is taken off.
/// Errors name the file.
Csv read_csv(const std::filesystem::path& path, std::string_view key);

}  // namespace earmark
