#include "report/assets.hpp"

#include <filesystem>
#include <set>
#include <sstream>

#include "earmark/error.hpp"
#include "earmark/report.hpp"

namespace earmark {
namespace {

void append_module(const std::filesystem::path& name, std::set<std::string>& seen, std::string& script) {
  if (!seen.insert(name.generic_string()).second) return;
  constexpr std::string_view export_word = "export ";
  std::istringstream lines{std::string(report::text_of(name.generic_string()))};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("import ")) {
      const auto start = line.find('"') + 1;
      const auto imported = name.parent_path() / line.substr(start, line.rfind('"') - start);
      append_module(imported.lexically_normal(), seen, script);
      continue;
    }
    if (line.starts_with(export_word)) line.erase(0, export_word.size());
    script += line;
    script += '\n';
  }
}

}  // namespace

std::optional<std::string_view> web_file(std::string_view name) {
  for (const auto& asset : report::assets()) {
    if (asset.name == name) return asset.text;
  }
  return std::nullopt;
}

std::string_view report::text_of(std::string_view name) {
  const auto text = web_file(name);
  if (!text) throw Error("this build of Earmark lacks web/" + std::string(name));
  return *text;
}

std::string report::bundled(std::string_view module_name) {
  std::set<std::string> seen;
  std::string script;
  append_module(module_name, seen, script);
  return script;
}

}  // namespace earmark
