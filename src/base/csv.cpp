#include "base/csv.hpp"

#include <csv.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "earmark/text.hpp"
#include "os/files.hpp"

namespace earmark {
namespace {

constexpr std::string_view byte_order_mark = "\ufeff";
constexpr std::size_t size_limit = 256 << 20;
constexpr std::size_t most_cells = 20'000'000;
constexpr std::size_t head_size = 64 << 10;  // bytes in which the header must be
constexpr std::size_t buffer_step =
    1 << 20;  // bytes by which libcsv's buffer grows, so that a long cell is quick

/// What libcsv's callbacks gather.
struct Records {
  std::vector<Csv::Row> rows{{.number = 1}};  ///< the last is the one being read
  std::size_t cells = 0;
  int last_terminator = 0;  ///< the character that ended the row before
  bool open_quote = false;
};

void check_cells(std::size_t cells) {
  if (cells > most_cells) throw Error("more than the limit of 20 million cells");
}

/// Trimmed, and without the apostrophe that guards a formula.
std::string cleaned(std::string_view cell) {
  cell = trimmed(cell);
  if (cell.starts_with('\'') && cell.find_first_of("=+-@\t\r") == 1) cell.remove_prefix(1);
  return std::string(cell);
}

Records records_in(std::string_view text, char separator) {
  const auto on_cell = [](void* bytes, std::size_t size, void* state) {
    auto& records = *static_cast<Records*>(state);
    if (++records.cells > most_cells) return;
    records.rows.back().cells.push_back(cleaned({static_cast<const char*>(bytes), size}));
  };
  const auto on_row = [](int terminator, void* state) {
    auto& records = *static_cast<Records*>(state);
    auto& row = records.rows.back();
    const bool follows_cr = std::exchange(records.last_terminator, terminator) == '\r';
    if (follows_cr && terminator == '\n' && row.cells.empty()) return;  // CRLF is one line end
    if (std::ranges::all_of(row.cells, &std::string::empty)) {
      row = {.number = row.number + 1};
    } else {
      records.rows.push_back({.number = row.number + 1});
    }
  };
  Records records;
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL | CSV_STRICT_FINI);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, buffer_step);
  csv_parse(&parser, text.data(), text.size(), on_cell, on_row, &records);
  // Stray quotation marks pass while reading, but one that is still open at the end must be noticed.
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  records.open_quote = csv_fini(&parser, on_cell, on_row, &records) != 0;
  csv_free(&parser);
  return records;
}

auto find_header(std::vector<Csv::Row>& rows, std::string_view key) {
  return std::ranges::find_if(
      rows, [&](const Csv::Row& row) { return std::ranges::count(row.cells, folded(key), folded) > 0; });
}

/// Excel's "Unicode text" is UTF-16. Other bytes stay as they are for now, since a path need not be text.
std::string in_utf8(std::string bytes) {
  const bool cut_short = bytes.size() % 2 != 0;
  return is_utf16(bytes) && !cut_short ? to_utf8(bytes) : bytes;
}

/// Gives each row one cell for each column.
void square_off(Csv& csv, char separator) {
  check_cells(csv.rows.size() * csv.header.size());
  for (auto& row : csv.rows) {
    while (row.cells.back().empty()) row.cells.pop_back();
    if (row.cells.size() > csv.header.size()) {
      throw Error(fmt::format("row {} has more cells than the header; is a '{}' not in quotes?", row.number,
                              separator));
    }
    row.cells.resize(csv.header.size());
  }
}

/// Nothing if this separator gives no column named `key`.
std::optional<Csv> parse_with(char separator, std::string_view text, std::string_view key) {
  auto first_rows = records_in(text.substr(0, head_size), separator).rows;
  if (find_header(first_rows, key) == first_rows.end()) return {};

  auto records = records_in(text, separator);
  auto& rows = records.rows;
  check_cells(records.cells);
  if (records.open_quote) {
    throw Error(fmt::format("row {} has a quotation mark that is never closed", rows.back().number));
  }
  rows.pop_back();
  const auto header = find_header(rows, key);
  if (header == rows.end()) return {};
  Csv csv{.header = header->cells, .rows = {std::move_iterator(header + 1), std::move_iterator(rows.end())}};
  // Exports that were joined repeat the header.
  std::erase_if(csv.rows, [&](const Csv::Row& row) { return row.cells == csv.header; });
  square_off(csv, separator);
  return csv;
}

Csv parse(std::string_view text, std::string_view key) {
  if (text.find('\0') != std::string_view::npos) throw Error("not UTF-8 text; save it as \"CSV UTF-8\"");
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  for (const char separator : {',', ';', '\t', '|'}) {
    if (auto csv = parse_with(separator, text, key)) return std::move(*csv);
  }
  throw Error(fmt::format("no column is named \"{}\"", key));
}

/// Excel's plain "CSV" is in one of Windows's code pages. The cells that are not UTF-8 are converted in one
/// call, which tells their encoding best. One that names a file, byte for byte, stays as it is.
void convert_code_page(Csv& csv, const std::filesystem::path& folder) {
  constexpr char between_cells = '\1';
  std::vector<std::string*> cells;
  std::string text;
  for (auto& row : csv.rows) {
    for (auto& cell : row.cells) {
      std::error_code ignored;
      if (is_utf8(cell) || cell.find(between_cells) != std::string::npos) continue;
      if (std::filesystem::exists(folder / cell, ignored)) continue;
      cells.push_back(&cell);
      text += cell + between_cells;
    }
  }
  const auto converted = split(to_utf8(text), between_cells);
  if (converted.size() != cells.size() + 1) throw Error("not UTF-8 text; save it as \"CSV UTF-8\"");
  for (std::size_t i = 0; i < cells.size(); ++i) *cells[i] = trimmed(converted[i]);
}

}  // namespace

std::optional<std::size_t> Csv::column(std::string_view name) const {
  const auto key = folded(name);
  if (std::ranges::count(header, key, folded) > 1)
    throw Error(fmt::format("two columns are named \"{}\"", name));
  const auto found = std::ranges::find(header, key, folded);
  if (found == header.end()) return {};
  return found - header.begin();
}

std::size_t Csv::required_column(std::string_view name) const {
  if (const auto found = column(name)) return *found;
  throw Error(fmt::format("no column is named \"{}\"; there are {}", name, fmt::join(header, ", ")));
}

Csv read_csv(const std::filesystem::path& path, std::string_view key) {
  return naming(path, [&] {
    const auto text = in_utf8(read_file(path, size_limit));
    auto csv = parse(text, key);
    if (!text.starts_with(byte_order_mark) && !is_utf8(text)) convert_code_page(csv, path.parent_path());
    return csv;
  });
}

}  // namespace earmark
