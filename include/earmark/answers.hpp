#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "earmark/model.hpp"

#pragma GCC visibility push(default)

/// What models say of a track, and every form in which that is written.
namespace earmark {

/// An entry for each of some models, in their order. It is empty unless the track is ok and of the kind that
/// the model is for.
class Answers : public std::vector<std::optional<Prediction>> {
 public:
  Answers() = default;
  explicit Answers(std::shared_ptr<const std::vector<Model>> models)
      : vector(models->size()), models_(std::move(models)) {}

  /// The answer of the model with this name, or null.
  const Prediction* find(std::string_view name) const;

  /// Every entry, with a blank prediction for one that is empty.
  std::vector<Prediction> or_blank() const;

 private:
  std::shared_ptr<const std::vector<Model>> models_;
};

/// `{"labels": [...], "scores": {...}}`, or for a number such as `{"value": 0.82}`.
std::string to_json(const Prediction& prediction, const Model& model);

/// "Happy 84%, Relaxing 66%", "unsure (Rock 41%)" or "0.82". It is "-" for music that the model does not
/// know.
std::string in_words(const Prediction& prediction, const Model& model, std::size_t most_labels = 2);

/// "71%", rounded down: a model is never certain, and a guess that is unsure never shows the threshold.
std::string percent(float probability);

/// One of the columns over which a table spreads a model's answers.
struct Column {
  enum class Kind : std::uint8_t {
    label,       ///< the best of the sure labels
    confidence,  ///< of that label
    labels,      ///< all the sure labels
    scores,      ///< a probability for each of the model's labels
    number
  };

  std::string name;
  Kind kind;
};

std::vector<Column> columns_of(const Model& model);

/// A CSV has fewer: the sure labels and their confidences, each joined with "; ", or else the number.
std::vector<std::string> csv_header(const Model& model);
std::vector<std::string> csv_cells(const std::optional<Prediction>& prediction, const Model& model);

}  // namespace earmark

#pragma GCC visibility pop
