#pragma once

#include <optional>
#include <span>

#include "earmark/model.hpp"

namespace earmark::collection {

/// Genre, mood, then `own_models`, of which one named genre or mood takes that place. All are for audio.
std::vector<Model> audio_models(const std::vector<Model>& own_models = {});
inline constexpr std::size_t genre_model = 0, mood_model = 1;

/// One label of one model. A family stands for its members too.
class Label {
 public:
  Label(const std::vector<Model>& models, std::size_t model, std::size_t label);

  /// In the first of `among` that has it, however it is spelt. Those are some of `models`.
  static std::optional<Label> find(const std::vector<Model>& models, std::span<const Model> among,
                                   std::string_view name);

  const std::string& name() const { return names_[0]; }

  // These take a prediction for each of the models.
  float score(std::span<const Prediction> predictions) const;
  bool is_sure(std::span<const Prediction> predictions) const;

  /// Whether it is sure, or the best guess of a model that picks one label, or more likely than not.
  bool is_likely(std::span<const Prediction> predictions) const;

 private:
  std::size_t model_;
  bool exclusive_;
  std::vector<std::size_t> members_;  ///< itself first
  std::vector<std::string> names_;
};

/// "Ambient, Blues, ...".
std::string label_list(std::span<const Model> models);

}  // namespace earmark::collection
