#pragma once

#include "collection/label.hpp"
#include "earmark/playlist.hpp"

namespace earmark::playlist {

using collection::Label;

/// What a request for a playlist asks of a track's labels, tempo, key and energy.
class Filter {
 public:
  /// `models` are those whose answers it will be given. Throws if they lack one of its labels.
  Filter(const PlaylistRequest& request, const std::vector<Model>& models);

  bool wants_labels() const { return !wanted_.empty(); }
  bool wants_measures() const { return request_.bpm || request_.energy || !keys_.empty(); }
  bool is_empty() const { return wanted_.empty() && unwanted_.empty(); }

  /// The probability of the label, if the track counts as having it.
  std::optional<float> score(const Label& label, const Answers& answers) const;

  /// The probability that the track is what was asked for, if it passes.
  std::optional<float> score(const Answers& answers) const;

  /// Whether its tempo, key and energy are those asked for.
  bool has_measures(const Track& track) const;

 private:
  const PlaylistRequest& request_;
  std::vector<Key> keys_;
  std::vector<std::vector<Label>> wanted_;  ///< one of each
  std::vector<Label> unwanted_;
};

}  // namespace earmark::playlist
