#include "features/joined.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/matrix.hpp"
#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "features/mfcc.hpp"

namespace earmark::features {
namespace {

void append_mean_row(std::span<const float> rows, int columns, std::vector<float>& joined) {
  const Vector mean = Matrix::Map(rows.data(), std::ssize(rows) / columns, columns).colwise().mean();
  joined.insert(joined.end(), mean.begin(), mean.end());
}

void append_sparse_row(const SparseRow& row, int first_column, SparseRow& joined) {
  for (const auto column : row.columns) joined.columns.push_back(first_column + column);
  joined.values.insert(joined.values.end(), row.values.begin(), row.values.end());
}

}  // namespace

Joined::Joined(std::string_view name) : name_(name) {
  for (const auto& part_name : split(name, '+')) {
    const auto* part = &feature_set(part_name);
    if (std::ranges::count(parts_, part) > 0)
      throw Error(fmt::format("{} has the {} features twice", name, part_name));
    parts_.push_back(part);
    if (part->medium() != medium()) throw Error("features for audio and for MIDI cannot be joined");
  }
  if (parts_.size() > 1 && first_column_of(mfcc_flat)) {
    throw Error(fmt::format("the {} features cannot be joined, as their {} columns would drown the others",
                            mfcc_flat.name, mfcc_flat.columns));
  }
}

int Joined::columns() const {
  int sum = 0;
  for (const auto* part : parts_) sum += part->columns;
  return sum;
}

int Joined::version() const {
  int sum = 0;
  for (const auto* part : parts_) sum += part->version;
  return sum;
}

std::optional<int> Joined::first_column_of(const FeatureSet& part) const {
  int first = 0;
  for (const auto* own : parts_) {
    if (own == &part) return first;
    first += own->columns;
  }
  return std::nullopt;
}

std::string Joined::column_name(int column) const {
  if (parts_.size() == 1) return parts_[0]->column_name(column);
  auto part = parts_.begin();
  for (; column >= (*part)->columns; ++part) column -= (*part)->columns;
  return fmt::format("{}.{}", (*part)->name, (*part)->column_name(column));
}

void Joined::add_parts_to(Sets& sets) const {
  for (const auto* part : parts_) {
    if (std::ranges::count(sets, part) == 0) sets.push_back(part);
  }
}

std::optional<Analysis> Joined::values(std::span<const FeatureSet* const> sets,
                                       std::span<const std::optional<Analysis>> analyses) const {
  Analysis joined;
  if (medium() == Medium::midi) joined.sparse.emplace_back();
  for (const auto* part : parts_) {
    const auto& analysis = analyses[std::ranges::find(sets, part) - sets.begin()];
    if (!analysis || (analysis->dense.empty() && analysis->sparse.empty())) return std::nullopt;
    if (parts_.size() == 1) return analysis;
    if (medium() == Medium::midi) {
      append_sparse_row(analysis->sparse[0], first_column_of(*part).value(), joined.sparse[0]);
    } else {
      append_mean_row(analysis->dense, part->columns, joined.dense);
    }
  }
  return joined;
}

}  // namespace earmark::features
