#pragma once

#include <optional>
#include <span>

#include "earmark/answers.hpp"

namespace earmark::collection {

/// One label of one model. A family stands for its members too.
class Label {
 public:
  Label(const std::vector<Model>& models, std::size_t model, std::size_t label);

  /// In the first of `among` that has it, however it is spelt. Those are some of `models`.
  static std::optional<Label> find(const std::vector<Model>& models, std::span<const Model> among,
                                   std::string_view name);

  const std::string& name() const { return names_[0]; }

  // These take the answers of `models`.
  float score(const Answers& answers) const;

  /// Whether a filter takes the track: the label is sure or, if it is a score alone, that score is high.
  bool fits(const Answers& answers) const;

  /// Whether it fits, or is the best guess of a model that picks one label, or more likely than not.
  bool is_likely(const Answers& answers) const;

 private:
  bool includes(const Guess& guess) const;

  std::size_t model_;
  const model::Definition* definition_;
  std::vector<std::size_t> members_;  ///< itself first
  std::vector<std::string> names_;
};

/// The labels of the model with this name that fit a track, as for Label::fits.
std::vector<std::string> fitting_labels(const std::vector<Model>& models, std::string_view name,
                                        const Answers& answers);

/// "Ambient, Blues, ...".
std::string label_list(std::span<const Model> models);

}  // namespace earmark::collection
