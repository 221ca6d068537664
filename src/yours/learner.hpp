#pragma once

#include <memory>

#include "word/guesser.hpp"
#include "yours/prior.hpp"
#include "yours/training_set.hpp"
#include "yours/votes.hpp"

namespace earmark::yours {

/// What was learnt from more examples than can be fitted again at each answer. It is kept in a cache, and its
/// answer is the prior for the examples that have come since.
struct BaseFit {
  word::Labels labels;
  Embedding embedding;
  Prior prior;
  Regression regression;
  HeldOutCounts counts;
  std::vector<Hash> tags;         ///< a hash of each example from a tag, sorted
  std::vector<Hash> corrections;  ///< the same for the corrections

  void fields(auto&& field) {
    field(labels);
    field(embedding);
    field(prior);
    field(regression);
    field(counts);
    field(tags);
    field(corrections);
  }
};

/// The probability from which `yours` is sure: that of the built-in genre.
float sure_threshold();

/// Works out `yours` from the built-in genre, the examples' sound, and their albums and artists.
class Learner : public word::Guesser {
 public:
  /// It does nothing until it is asked to learn.
  Learner(Settings settings, std::vector<Model> models)
      : settings_(std::move(settings)), models_(std::move(models)) {}

  /// It is quick if neither the store nor the library has changed.
  void learn(const word::Store& store) override;

  std::vector<Prediction> guess(std::span<const library::Analysed* const> tracks) const override;

  // The rest is for a review, after `learn`.

  /// What the sound alone says of some tracks, a row for each.
  struct Opinion {
    Matrix points;
    Matrix similarities;   ///< the kernel with the examples of `fit`
    Matrix probabilities;  ///< of each of the store's genres
  };

  Opinion opinion_of(const Matrix& sounds) const;

  const Settings& settings() const { return settings_; }
  const Model& genre() const { return source_->genre; }
  const word::Store& store() const { return *store_; }
  library::Library& library() { return source_->library; }
  SoundReader& reader() { return source_->reader; }
  const Roster& roster() const { return roster_; }
  const std::vector<Example>& examples() const { return examples_; }
  const Votes& votes() const { return votes_; }
  const Fit& fit() const { return fit_; }
  float noise() const { return noise_; }  ///< the noise variance of a correction
  HeldOutCounts counts() const;
  bool has_base() const { return base_.has_value(); }

  /// The embedding that is fitted to a sample of today's library. A base fit keeps an older one.
  const Embedding& own_embedding();

  /// It grows whenever something is learnt.
  std::size_t generation() const { return generation_; }

 private:
  struct Source {
    Source(const Settings& settings, Model model)
        : genre(std::move(model)), library(settings), reader(library, genre) {}

    Model genre;
    library::Library library;
    SoundReader reader;
  };

  std::vector<Example> update_base();
  BaseFit fit_base(const std::vector<Example>& examples);
  TrainingSet read_training_set(std::vector<Example>& examples, const Embedding& embedding);
  void fit_recent(const std::vector<Example>& examples);
  Matrix priors_of(const Matrix& sounds, const Matrix& points) const;

  Settings settings_;
  std::vector<Model> models_;
  std::unique_ptr<Source> source_;
  const word::Store* store_ = nullptr;
  std::optional<std::int64_t> store_revision_;
  std::optional<std::int64_t> library_revision_;
  std::size_t generation_ = 0;

  Roster roster_;
  std::optional<Embedding> own_embedding_;
  std::vector<Example> examples_;
  word::Labels labels_;
  Prior prior_;
  std::optional<BaseFit> base_;
  Hash base_key_ = 0;                              ///< of its cache
  std::vector<std::optional<Index>> base_places_;  ///< of its labels among `labels_`, unless they have gone
  Embedding embedding_;
  float noise_ = 1;
  Fit fit_;
  HeldOutCounts counts_;
  Votes votes_;
};

}  // namespace earmark::yours
