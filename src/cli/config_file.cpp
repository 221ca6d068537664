#include "cli/config_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <sstream>

#include "earmark/text.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace earmark::cli {
namespace {

constexpr std::size_t largest_config = 1 << 20;  // bytes

/// A line up to its comment. `open_lists` counts the brackets that are not yet closed.
std::string_view without_comment(std::string_view line, int& open_lists) {
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (quote != 0) {
      if (c == '\\' && quote == '"') ++at;
      if (c == quote) quote = 0;
      continue;
    }
    if (c == '#') return trimmed(line.substr(0, at));
    if (c == '"' || c == '\'') quote = c;
    if (c == '[') ++open_lists;
    if (c == ']') --open_lists;
  }
  if (quote != 0) throw Error("a quotation mark is not closed");
  return trimmed(line);
}

/// The text with each section or key on one line, and no comments. CLI11 would cut "#1 hits" short as a
/// comment, and passes over lines that it does not understand.
std::string statements_of(std::string text) {
  if (!is_utf8(text) || text.find('\0') != std::string::npos) throw Error("TOML must be saved as UTF-8");
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');  // as old Macs end lines
  std::erase(text, '\r');
  std::string statements;
  std::string statement;
  int open_lists = 0;
  int number = 0;
  for (const auto& line : split(text, '\n')) {
    naming(fmt::format("line {}", ++number), [&] {
      statement += without_comment(line, open_lists);
      if (open_lists > 0 || statement.empty()) return;
      const bool is_section = statement.starts_with('[') && statement.ends_with(']');
      const bool is_key = statement.find('=') != std::string::npos && !statement.ends_with('=');
      if (open_lists < 0 || is_section == is_key) throw Error("it is neither a [section] nor a key = value");
      if (statement.ends_with(",]")) statement.erase(statement.size() - 2, 1);
      statements += std::exchange(statement, {}) + '\n';
    });
  }
  if (open_lists > 0) throw Error("a [ is not closed");
  return statements;
}

std::string with_home(const std::string& value) {
  return value.starts_with("~/") ? os::home_folder().native() + value.substr(1) : value;
}

}  // namespace

std::vector<Default> read_config(const std::filesystem::path& file) {
  std::istringstream statements(statements_of(read_file(file, largest_config)));
  CLI::ConfigTOML toml;
  toml.comment('\0');
  std::vector<Default> defaults;
  for (const auto& item : toml.from_config(statements)) {
    const bool marks_section = item.name == "++" || item.name == "--";
    if (marks_section) continue;
    Default read{.verb = std::string(trimmed(fmt::to_string(fmt::join(item.parents, ".")))),
                 .key = item.name};
    std::ranges::transform(item.inputs, std::back_inserter(read.values), with_home);
    if (read.values.size() > 1) std::erase(read.values, "");  // CLI11 finds one in ["a" , "b"]
    if (std::ranges::count(defaults, read.name(), &Default::name) > 0)
      throw Error(read.name() + ": it is given twice");
    defaults.push_back(std::move(read));
  }
  return defaults;
}

}  // namespace earmark::cli
