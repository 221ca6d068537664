#pragma once

#include <chrono>
#include <deque>

#include "collection/answerer.hpp"
#include "collection/paths.hpp"
#include "index/snapshot.hpp"
#include "library/library.hpp"

namespace earmark::index {

/// A library of up to this many tracks is answered in a moment.
inline constexpr std::size_t small_library = 2000;

struct Changes {
  std::vector<Row> rows;
  std::vector<TrackId> gone;
};

/// Finds what has changed in a library and in the person's word, a little at a time. Use it from one thread
/// at a time.
class Reader {
 public:
  /// The settings must outlive it.
  Reader(const Settings& settings, std::vector<Model> own_models);

  /// Nothing if there is none to give for now. The first are all the tracks, with no answers but those of
  /// the last snapshot.
  std::optional<Changes> next();

  /// Some tracks as they are now.
  Changes read(std::span<const TrackId> ids);

  /// Whether each track that was there at first has been given with its answers.
  bool has_loaded() const { return has_loaded_; }

  /// Whether all that it has found has been given.
  bool is_idle() const { return has_loaded_ && changed_.empty() && left_in_circle_ == 0; }

  const Revisions& revisions() const { return revisions_; }
  const std::vector<Model>& own_models() const { return own_models_; }

  /// With all of their answers, which go by `models`.
  std::vector<library::Analysed> answered(std::span<const TrackId> ids);
  const std::vector<Model>& models() const { return answerer_.value().models(); }

 private:
  const collection::Answerer& answerer();
  void look_for_changes();
  void learn_once_library_is_quiet();
  Changes read_names();
  std::vector<library::Analysed> answered_by(const collection::Answerer& current,
                                             std::span<const TrackId> ids);
  Changes rows_of(std::vector<library::Analysed> tracks) const;
  void add_row(library::Analysed& analysed, Changes& changes) const;

  const Settings& settings_;
  const std::vector<Model> own_models_;
  collection::Excludes excludes_;
  library::Library library_;
  std::optional<collection::Answerer>
      answerer_;  ///< made late, since learning the person's genres takes time

  std::optional<std::int64_t> library_revision_;
  std::optional<std::chrono::steady_clock::time_point> next_learning_;
  Revisions revisions_;
  std::deque<TrackId> changed_;  ///< tracks to read again
  std::vector<TrackId> gone_;

  /// After a change to the word, all the tracks are answered again, in a circle that goes on from where it
  /// was. So a person who keeps answering never holds the last tracks back.
  std::size_t next_in_circle_ = 0;
  std::size_t left_in_circle_ = 0;
  std::chrono::steady_clock::time_point circle_resumes_;
  bool has_loaded_ = false;
};

}  // namespace earmark::index
