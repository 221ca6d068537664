#include "library/analyses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace earmark::library {
namespace {

using features::Analysis;
using features::FeatureSet;

// Numbers beyond these come only from a damaged file.
constexpr double most_seconds = 1e12;
constexpr float largest_value = 1e15f;

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

template <class Number>
std::vector<Number> numbers_in(std::string_view bytes) {
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(Number));
  return numbers;
}

/// Dense rows are their values. A sparse row is its columns and then its values.
std::string data_of(const Analysis& analysis) {
  if (analysis.sparse.empty()) return bytes_of(analysis.dense);
  return bytes_of(analysis.sparse[0].columns) + bytes_of(analysis.sparse[0].values);
}

/// False if the data is damaged.
bool read_data(std::string_view data, const FeatureSet& set, Analysis& analysis) {
  const bool is_sparse = set.medium() == features::Medium::midi;
  auto values = numbers_in<float>(data.substr(is_sparse ? data.size() / 2 : 0));
  const auto is_wild = [](float value) { return !(std::abs(value) < largest_value); };
  if (values.empty() || std::ranges::count_if(values, is_wild) > 0) return false;
  if (!is_sparse) {
    analysis.dense = std::move(values);
    return analysis.dense.size() % set.columns == 0;
  }
  auto columns = numbers_in<std::uint32_t>(data.substr(0, sizeof(std::uint32_t) * values.size()));
  if (!std::ranges::is_sorted(columns) || std::cmp_greater_equal(columns.back(), set.columns)) return false;
  analysis.sparse.push_back({.columns = std::move(columns), .values = std::move(values)});
  return true;
}

/// From three columns: status, message and seconds.
std::optional<Analysis> outline_in(const Database::Rows& row, int first_column) {
  const auto status = row.integer(first_column);
  const auto seconds = row.real(first_column + 2);
  if (status < 0 || status > static_cast<int>(Status::error) || !(std::abs(seconds) < most_seconds))
    return {};
  return Analysis{.status = static_cast<Status>(status),
                  .message = std::string(row.bytes(first_column + 1)),
                  .seconds = seconds};
}

}  // namespace

std::string Analyses::key_of(const FeatureSet& set, bool whole) {
  return fmt::format("{}/{}{}", set.name, set.version, whole && set.has_whole ? "/whole" : "");
}

std::optional<Analysis> Analyses::in_row(const Database::Rows& row, int first_column, const FeatureSet& set) {
  auto analysis = outline_in(row, first_column);
  const bool has_data = analysis && analysis->status == Status::ok;
  if (has_data && !read_data(row.bytes(first_column + 3), set, *analysis)) return {};
  return analysis;
}

std::optional<Analysis> Analyses::find(std::int64_t recording, const FeatureSet& set, std::string_view key) {
  auto rows = database_.query(
      "SELECT status, message, seconds, data FROM analyses WHERE recording = ? AND features = ?", recording,
      key);
  return rows.next() ? in_row(rows, 0, set) : std::nullopt;
}

std::optional<Analysis> Analyses::find_any(std::int64_t recording) {
  auto rows = database_.query("SELECT status, message, seconds FROM analyses WHERE recording = ?", recording);
  return rows.next() ? outline_in(rows, 0) : std::nullopt;
}

void Analyses::store(TrackId track, std::string_view key, const Analysis& analysis) {
  database_.run("INSERT OR REPLACE INTO analyses SELECT recording, ?, ?, ?, ?, ? FROM tracks WHERE id = ?",
                key, static_cast<int>(analysis.status), analysis.message, analysis.seconds,
                Blob{data_of(analysis)}, track);
}

}  // namespace earmark::library
