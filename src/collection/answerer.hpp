#pragma once

#include <map>
#include <memory>

#include "library/analysed.hpp"
#include "word/overlay.hpp"

namespace earmark::collection {

using library::Analysed;

/// The one place where features become answers, and where the person's word outranks them. Copies share the
/// word.
class Answerer {
 public:
  using Genre = word::Genre;

  /// By the sound alone, for sound that is in no library.
  explicit Answerer(std::vector<Model> models);

  /// With the word that goes with the settings' library.
  Answerer(std::vector<Model> models, const Settings& settings, Genre genre = Genre::both);

  /// Those of the answers. The word may add `yours`, and labels to the others.
  const std::vector<Model>& models() const { return overlay_ ? *overlay_->models() : *models_; }

  /// Reads what has been said since, and says whether there was any. `models` may then be others. Do not call
  /// it while another thread answers.
  bool catch_up() { return overlay_ && overlay_->catch_up(); }

  /// These are null if it has no word.
  const word::Store* word() const { return overlay_ ? &overlay_->store() : nullptr; }
  word::Guesser* guesser() const { return overlay_ ? &overlay_->guesser() : nullptr; }

  /// The features that it needs. The first are those by which tracks are compared and music is known.
  library::Sets sets() const { return sets_; }

  /// Gives the tracks, whose analyses go by `sets`, their answers, and says which are not music. With no
  /// models it does neither. It may be called from several threads.
  void answer(std::span<Analysed> tracks) const;

 private:
  void answer_by(std::string_view inputs, std::span<const std::size_t> places,
                 std::span<Analysed> tracks) const;

  std::shared_ptr<const std::vector<Model>> models_;
  std::vector<const features::FeatureSet*> sets_;
  std::map<std::string, std::vector<std::size_t>>
      readers_;  ///< the models' places, by the features they read
  std::shared_ptr<word::Overlay> overlay_;
};

/// A track's values of the first of an Answerer's sets. They are empty unless it is audio, and ok.
std::span<const float> sound_of(const Analysed& analysed);

}  // namespace earmark::collection
