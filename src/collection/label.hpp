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
  bool is_sure(const Answers& answers) const;

  /// Whether it is sure, or the best guess of a model that picks one label, or more likely than not.
  bool is_likely(const Answers& answers) const;

 private:
  bool includes(const Guess& guess) const;

  std::size_t model_;
  bool exclusive_;
  std::vector<std::size_t> members_;  ///< itself first
  std::vector<std::string> names_;
};

/// "Ambient, Blues, ...".
std::string label_list(std::span<const Model> models);

}  // namespace earmark::collection
