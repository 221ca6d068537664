#pragma once

#include <unordered_map>
#include <unordered_set>

#include "index/row.hpp"

/// Filtering and sorting rows.
namespace earmark::index {

using Rows = std::vector<const Row*>;

/// Holds rows against a filter.
class Matcher {
 public:
  /// `album_keys` are those of the filter's albums.
  Matcher(const TrackFilter& filter, std::unordered_set<std::size_t> album_keys);

  bool matches(const Row& row);

 private:
  bool has_label(const std::vector<std::string>& labels, const std::string& wanted_key);

  const TrackFilter& filter_;
  std::unordered_set<std::size_t> album_keys_;
  std::vector<std::string> words_;
  std::string genre_key_, style_key_, mood_key_;
  std::unordered_map<std::string, std::string> keys_;  ///< of the labels that it has met
};

bool is_before_by_path(const Row* a, const Row* b);

/// The rows are given in the order of their paths.
Rows sorted(const Rows& rows, TrackOrder order);

/// Whether the order stays as it is when only answers change.
bool goes_by_names(TrackOrder order);

/// Its place round the Camelot wheel.
int place_of(Key key);

}  // namespace earmark::index
