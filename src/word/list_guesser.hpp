#pragma once

#include "word/guesser.hpp"

namespace earmark::word {

/// The answer of the genre model, renamed and limited to the person's genres. It learns nothing from tracks.
class ListGuesser : public Guesser {
 public:
  /// `models` are those whose answers the tracks will have.
  explicit ListGuesser(const std::vector<Model>& models);

  void learn(const Store& store) override;
  std::vector<Prediction> guess(std::span<const library::Analysed* const> tracks) const override;

 private:
  std::optional<Model> genre_;
  Labels genres_;
  std::vector<std::vector<std::size_t>> meanings_;  ///< of each of the model's labels, among the genres
  bool is_limited_ = false;                         ///< by a list, so that a track must be one of them
};

}  // namespace earmark::word
