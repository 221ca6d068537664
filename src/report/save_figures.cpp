#include <fmt/format.h>
#include <xxhash.h>

#include <map>

#include "base/csv_output.hpp"
#include "earmark/error.hpp"
#include "earmark/figures.hpp"
#include "earmark/output.hpp"
#include "earmark/text.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace earmark {
namespace {

namespace fs = std::filesystem;

/// Lists the name and the hash of each file that was written here, to tell those from files that people made
/// or edited.
constexpr std::string_view record_name = ".earmark-figures";
constexpr std::size_t largest_file = std::size_t{1} << 28;  // bytes

using Texts = std::map<std::string, std::string>;  // by the files' names

std::string hash_of(std::string_view bytes) {
  return fmt::format("{:016x}", XXH64(bytes.data(), bytes.size(), 0));
}

/// Empty if there is no such file.
std::string bytes_of(const fs::path& file) {
  return fs::exists(file) ? naming(file, [&] { return read_file(file, largest_file); }) : "";
}

Texts recorded_hashes(const fs::path& folder) {
  Texts hashes;
  for (const auto& line : split(bytes_of(folder / record_name), '\n')) {
    if (const auto words = split(line, ' '); words.size() == 2) hashes[words[0]] = words[1];
  }
  return hashes;
}

Texts files_of(const Figures& figures) {
  Texts files;
  for (const auto& table : figures.tables) {
    files[table.caption.name + ".csv"] = marked_for_excel(to_csv(table));
    files[table.caption.name + ".md"] = to_markdown(table);
    files[table.caption.name + ".tex"] = to_latex(table);
  }
  for (const auto& chart : figures.charts) files[chart.caption.name + ".svg"] = chart.svg;
  return files;
}

}  // namespace

void check_figures_folder(const fs::path& folder) {
  naming(folder, [&] {
    auto existing = fs::absolute(folder);
    while (!fs::exists(existing)) existing = existing.parent_path();
    if (!fs::is_directory(existing))
      throw Error("tables and charts go into a folder, and a file is in the way");
    os::check_writable_folder(existing);
  });
}

void save_figures(const Figures& figures, const fs::path& folder, const Settings& settings) {
  check_figures_folder(folder);
  naming(folder, [&] { fs::create_directories(folder); });
  const auto files = files_of(figures);
  for (const auto& [name, bytes] : files) check_output(folder / name, "");

  auto hashes = recorded_hashes(folder);
  for (const auto& [name, bytes] : files) {
    const auto file = folder / name;
    const bool is_own = hashes[name] == hash_of(bytes_of(file));
    const auto copy = is_own ? fs::path() : keep_copy(file, bytes);
    if (!copy.empty())
      settings.notice(fmt::format("The earlier {} is kept as {}.", file.native(), copy.native()));
    write_output(file, bytes);
    hashes[name] = hash_of(bytes);
  }
  std::string record;
  for (const auto& [name, hash] : hashes) record += fmt::format("{} {}\n", name, hash);
  write_output(folder / record_name, record);
}

}  // namespace earmark
