#include "base/csv_output.hpp"

#include <algorithm>

#include "base/csv.hpp"
#include "earmark/output.hpp"
#include "os/files.hpp"

namespace earmark {

std::string marked_for_excel(std::string text) {
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) text.insert(0, "\ufeff");
  return text;
}

void check_csv_output(const std::filesystem::path& file, const CsvKind& kind) {
  const bool is_of_kind =
      !failure_of([&] { read_csv(file, kind.columns[0]).required_column(kind.columns[1]); });
  check_output(
      file,
      OutputFormat{.name = kind.name, .extensions = ".csv", .first_bytes = is_of_kind ? "" : kind.header});
}

std::filesystem::path save_csv(const std::filesystem::path& file, const CsvKind& kind, std::string text) {
  check_csv_output(file, kind);
  return save_output(file, marked_for_excel(std::move(text)));
}

}  // namespace earmark
