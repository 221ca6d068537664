#pragma once

#include "base/matrix.hpp"
#include "yours/examples.hpp"

namespace earmark::yours {

/// The votes for each label, from the examples of one album or artist.
class Tally {
 public:
  void add(int label, float weight);

  /// Moves probabilities towards its labels; among several, the sound decides. `consistency`, from 0 to 1, is
  /// how often a track has the label of the rest of its album or artist.
  void apply(Eigen::Ref<Vector> probabilities, float consistency) const;

  /// The chance that two different votes are for one label. Empty if there are not two.
  std::optional<float> agreement() const;

  std::size_t count() const { return count_; }

 private:
  struct Share {
    int label;
    float weight = 0;
    std::size_t count = 0;
  };

  std::vector<Share> shares_;
  std::size_t count_ = 0;
};

/// What the examples say of their albums and artists.
class Votes {
 public:
  Votes() = default;
  explicit Votes(const std::vector<Example>& examples);

  /// Applies the votes of the track's album or, if that has none, of its artist.
  void apply(Names names, Eigen::Ref<Vector> probabilities) const;

  bool knows(Names names) const { return albums_.contains(names.album) || artists_.contains(names.artist); }

 private:
  using Tallies = std::unordered_map<Hash, Tally>;

  Tallies albums_;
  Tallies artists_;  ///< with one vote for each album
  float album_consistency_ = 0;
  float artist_consistency_ = 0;
};

}  // namespace earmark::yours
