#pragma once

#include "index/select.hpp"

namespace earmark::index {

/// The rows of an index, with their albums and orders. It knows no library. Use it from one thread at a time.
class Table {
 public:
  /// Adds rows, or puts them in the place of those with the same ids, and takes out `gone`.
  void change(std::vector<Row> rows, std::span<const TrackId> gone = {});

  /// All but `is_loading`.
  const IndexState& state() const { return state_; }

  const Row* find(TrackId id) const;
  std::optional<AlbumSummary> album_of(TrackId id) const;
  Rows select(const TrackFilter& filter, TrackOrder order);
  const Rows& unreadable() const { return unreadable_; }
  Facets facets() const;

 private:
  void regroup();

  std::unordered_map<TrackId, Row> rows_;
  std::vector<Row*> by_path_;
  Rows readable_;  ///< these two by path too
  Rows unreadable_;
  std::unordered_map<std::size_t, Rows> albums_;  ///< by their keys
  std::map<TrackOrder, Rows> orders_;             ///< those that have been asked for
  IndexState state_;
};

}  // namespace earmark::index
