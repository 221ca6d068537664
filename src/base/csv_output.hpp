#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace earmark {

/// A kind of CSV that Earmark writes for people to edit.
struct CsvKind {
  std::string_view name;        ///< for messages, such as "a CSV plan"
  std::string_view header;      ///< its first bytes, as Earmark writes them
  std::string_view columns[2];  ///< by which it is known once a spreadsheet has saved it
};

/// With a byte-order mark, unless it is all ASCII. Excel takes a file for UTF-8 only if it has that.
std::string marked_for_excel(std::string text);

/// Before long work: throws if it cannot be saved there, or would replace a file of another kind.
void check_csv_output(const std::filesystem::path& file, const CsvKind& kind);

/// A different file of that name may hold someone's edits, so it gets another name, which is returned.
std::filesystem::path save_csv(const std::filesystem::path& file, const CsvKind& kind, std::string text);

}  // namespace earmark
