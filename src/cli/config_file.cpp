#include "cli/config_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "base/encoding.hpp"
#include "earmark/text.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace earmark::cli {
namespace {

constexpr std::size_t largest_config = 1 << 20;  // bytes

/// Each dot in a key opens a table within the last, and toml++ has no limit on how deep it recurses for
/// those.
void check_depth(const std::string& text) {
  constexpr int most_dots = 2000;
  for (const auto& line : split(text, '\n')) {
    if (std::ranges::count(line, '.') <= most_dots) continue;
    throw Error(fmt::format("a line has over {} dots; put a long list on several lines", most_dots));
  }
}

toml::table parsed(std::string text) {
  if (text.find('\0') != std::string::npos) throw Error("TOML must be saved as UTF-8");
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');  // as old Macs end lines
  check_depth(text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Error(fmt::format("line {} is not TOML, which looks like key = 'text' ({})",
                            error.source().begin.line, error.description()));
  }
}

std::string with_home(const std::string& text) {
  return text.starts_with("~/") ? os::home_folder().native() + text.substr(1) : text;
}

/// As it would be typed on the command line.
std::string text_of(const toml::node& value) {
  if (const auto* text = value.as_string()) return with_home(text->get());
  if (const auto* number = value.as_integer()) return std::to_string(number->get());
  if (const auto* number = value.as_floating_point()) return fmt::to_string(number->get());
  if (!value.is_value()) throw Error("a list can hold only text and numbers");
  std::ostringstream text;  // true, false, or a time such as 01:30:00
  text << toml::node_view(value);
  return text.str();
}

Default default_of(std::string_view verb, std::string_view key, const toml::node& value) {
  Default read{.verb = std::string(verb), .key = std::string(key)};
  naming(read.name(), [&] {
    if (value.is_table()) throw Error("a section cannot be inside another");
    if (const auto* list = value.as_array()) {
      for (const auto& item : *list) read.values.push_back(text_of(item));
    } else {
      read.values.push_back(text_of(value));
    }
  });
  return read;
}

}  // namespace

std::vector<Default> read_config(const std::filesystem::path& file) {
  std::vector<Default> defaults;
  for (const auto& [name, node] : parsed(to_utf8(read_file(file, largest_config)))) {
    if (const auto* section = node.as_table()) {
      for (const auto& [key, value] : *section) defaults.push_back(default_of(name.str(), key.str(), value));
    } else {
      defaults.push_back(default_of("", name.str(), node));
    }
  }
  return defaults;
}

}  // namespace earmark::cli
