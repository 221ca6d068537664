#pragma once

#include "evaluate/experiment.hpp"
#include "evaluate/protocol.hpp"
#include "training/dataset.hpp"

namespace earmark::training {

evaluation::Division divided(const Dataset& data, const Protocol& protocol);

/// All of a model of these examples but its scorer and its gates.
model::Definition outline_of(const Dataset& data, const features::Joined& set);

/// Gathers the answers of one recipe or model, and makes an evaluation of them.
class Judge {
 public:
  Judge(const Dataset& data, const features::Joined& set, const evaluation::Division& division);

  /// Names the recipe, with what these fits chose.
  void add_recipe(const Recipe& recipe, const learn::Method& method, std::span<const learn::Fit> fits);

  /// Adds what each fold's model would say in a scan.
  void add_repeat(const learn::Method& method, const evaluation::Repeat& repeat,
                  const evaluation::FoldScores& scores);

  /// In place of those two: what a finished model says of all the examples.
  void add_model(const Model& model);

  /// Adds the parts for reports, once there are answers.
  void explore(learn::Spaces& spaces);

  Evaluation finish() &&;

 private:
  /// `places` are those of the model's labels among the result's. Returns the new answers.
  std::span<Answer> add_answers(const model::Definition& model, const Indices& places,
                                const evaluation::Outcome& outcome);
  void explain_midi_features();
  void note_unknown_labels(const Model& model, const Indices& places);

  const Dataset& data_;
  const features::Joined& set_;
  const learn::Table& table_;
  Evaluation result_;
  Indices first_tested_;          ///< the examples of the first answers
  std::vector<bool> was_tested_;  ///< for each example
};

}  // namespace earmark::training
