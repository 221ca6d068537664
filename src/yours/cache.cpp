#include "yours/cache.hpp"

#include <fmt/format.h>

#include <cstring>

#include "features/musicnn.hpp"
#include "library/schema.hpp"
#include "model/definition.hpp"
#include "os/files.hpp"

namespace earmark::yours {
namespace {

namespace fs = std::filesystem;

constexpr int version = 1;  // raise it when the method or a record changes
constexpr std::size_t largest_file = 1 << 30;

/// Tells models apart by their labels and description, and by their scores for one made-up track.
Hash key_of(const Model& model) {
  learn::Table table(features::musicnn_columns);
  table.add(std::vector<float>(features::musicnn_columns, 0.5f));
  const Matrix odds = model.definition().scorer.score(table);
  auto text = fmt::format("{} {} {}", version, features::musicnn.version, model.definition().about);
  for (const float value : odds.row(0)) text += fmt::format(" {:.4g}", value);
  for (const auto& label : model.labels()) text += ' ' + label;
  return hashed(text);
}

}  // namespace

Index Packer::counted(Index count) {
  copy(&count, sizeof count);
  return count;
}

void Packer::copy(void* value, std::size_t size) {
  if (size == 0) return;
  if (way_ == Way::pack) {
    bytes_.append(static_cast<const char*>(value), size);
    return;
  }
  if (size > bytes_.size() - unpacked_) throw Error("a cache ends too soon");
  std::memcpy(value, bytes_.data() + unpacked_, size);
  unpacked_ += size;
}

Cache::Cache(const Settings& settings, std::string_view name, const Model& genre, const word::List& list,
             Hash inputs)
    : path_(fmt::format("{}.{}-cache", library::library_path(settings).native(), name)) {
  key_ = hashed({}, key_of(genre) ^ inputs);
  for (const auto& row : list.rows()) key_ = hashed(row.to, hashed(row.from, key_));
}

std::string Cache::first_line(std::string_view body) const {
  return fmt::format("earmark cache {:016x}\n", hashed(body, key_));
}

std::optional<std::string> Cache::read() const {
  std::string bytes;
  if (failure_of([&] { bytes = read_file(path_, largest_file); })) return {};
  const auto body = std::min(first_line({}).size(), bytes.size());
  if (!bytes.starts_with(first_line(std::string_view(bytes).substr(body)))) return {};
  return bytes.substr(body);
}

void Cache::write(std::string_view body) const {
  failure_of([&] { write_file(path_, first_line(body).append(body)); });
  std::error_code ignored;
  fs::permissions(path_, fs::perms::owner_read | fs::perms::owner_write, ignored);  // as the library's
}

}  // namespace earmark::yours
