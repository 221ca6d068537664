#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)

namespace earmark {

namespace model {
struct Definition;
}

struct Guess {
  std::string label;
  float confidence = 0;  ///< a probability; for a family, the sum of its members'
};

/// What a model makes of one track.
struct Prediction {
  std::vector<Guess> labels;  ///< what it is sure of, best first; empty means unsure
  Guess best;  ///< its best guess, sure or not; for a tempo, the chance of it, its half or its double
  std::vector<float> scores;     ///< a probability for each of the model's labels
  bool familiar = true;          ///< false for speech, noise, or music unlike all that it learnt from
  std::optional<double> number;  ///< from a model that gives a number and no labels, if the track is familiar
  float confidence = 0;          ///< the probability that the number is right; 1 if it is on a sliding scale
  bool sure = false;             ///< of the number; for `yours`, that it stands in the place of `genre`
  bool said = false;             ///< it is the person's own word, which outranks the model
};

/// A feature set, a transform, a learner and its labels. It never changes, and copies are cheap.
class Model {
 public:
  /// Its name is the file's stem.
  static Model load(const std::filesystem::path& path);

  /// By the name of its answer, such as "genre", "tempo" or "composer".
  static Model built_in(std::string_view name);

  /// The model file of this name or, if there is none, the built-in model.
  static Model open(const std::filesystem::path& file_or_name);

  Model(std::string name, std::shared_ptr<const model::Definition> definition)
      : name_(std::move(name)), definition_(std::move(definition)) {}

  /// The same model, with its results under another name.
  Model named(std::string name) const { return {std::move(name), definition_}; }

  void save(const std::filesystem::path& path) const;

  const std::string& name() const { return name_; }
  const std::vector<std::string>& labels() const;
  const std::string& features() const;
  bool gives_number() const;  ///< in place of labels

  /// The place of a label, and then those of the members of the family that it heads.
  std::vector<std::size_t> family(std::size_t label) const;

  const model::Definition& definition() const { return *definition_; }

 private:
  std::string name_;
  std::shared_ptr<const model::Definition> definition_;
};

}  // namespace earmark

#pragma GCC visibility pop
