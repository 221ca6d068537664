#include "earmark/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "earmark/key.hpp"
#include "earmark/ranking.hpp"
#include "earmark/text.hpp"
#include "model/definition.hpp"

namespace earmark {
namespace {

constexpr int score_digits = 5;
constexpr int confidence_digits = 3;
constexpr std::string_view none_words = "none that I know";

void append_item(std::string& list, std::string_view separator, std::string_view item) {
  if (!list.empty()) list += separator;
  list += item;
}

std::string with_confidence(const Guess& guess) { return guess.label + ' ' + percent(guess.confidence); }

std::string number_in(const Prediction& prediction, const Model& model, std::string_view otherwise) {
  if (!prediction.number) return std::string(otherwise);
  return decimal(*prediction.number, static_cast<int>(model.definition().digits));
}

/// The person's word needs no confidence.
std::string as_said(const Prediction& prediction, const Model& model, std::size_t most_labels) {
  if (model.gives_number()) return number_in(prediction, model, "none");
  std::string words;
  for (std::size_t i = 0; i < std::min(most_labels, prediction.labels.size()); ++i) {
    append_item(words, ", ", prediction.labels[i].label);
  }
  return (words.empty() ? "none" : words) + " (said)";
}

std::string labels_in(std::span<const Guess> guesses, std::string_view separator) {
  std::string list;
  for (const auto& guess : guesses) append_item(list, separator, guess.label);
  return list;
}

/// "Chopin 82% (or Liszt)", "unsure (Chopin 41%, Liszt)" or "none that I know (like Chopin, Liszt)".
std::string with_runners_up(const Prediction& prediction, const Model& model, std::size_t most_labels) {
  const auto best = likeliest(prediction, model, most_labels);
  if (is_none(prediction, model)) return fmt::format("{} (like {})", none_words, labels_in(best, ", "));
  const auto others = labels_in(std::span(best).subspan(1), ", ");
  if (prediction.labels.empty()) return fmt::format("unsure ({}, {})", with_confidence(best[0]), others);
  return fmt::format("{} (or {})", with_confidence(best[0]), others);
}

bool has_confidence(const Model& model) { return model.definition().candidates.count > 0; }

std::string number_members(const Prediction& prediction, const Model& model) {
  auto members = json_string(model.definition().number) + ": " + number_in(prediction, model, "null");
  if (has_confidence(model)) {
    members += fmt::format(R"(, "confidence": {}, "sure": {})",
                           decimal(prediction.confidence, confidence_digits), prediction.sure);
  }
  return members;
}

/// The Camelot code of a sure key.
std::string camelot_of(const Prediction& prediction) {
  const auto key = prediction.labels.empty() ? std::nullopt : Key::parse(prediction.labels[0].label);
  return key ? json_string(key->name(KeyStyle::camelot)) : "null";
}

std::string label_members(const Prediction& prediction, const Model& model) {
  std::string labels;
  for (const auto& guess : prediction.labels) append_item(labels, ", ", json_string(guess.label));
  std::string scores;
  for (std::size_t i = 0; i < prediction.scores.size(); ++i) {
    append_item(scores, ", ", json_string(model.labels()[i]));
    scores.append(": ").append(decimal(prediction.scores[i], score_digits));
  }
  auto members = fmt::format(R"("labels": [{}], "scores": {{{}}})", labels, scores);
  if (has_none(model)) members += R"(, "none": )" + decimal(chance_of_none(prediction), score_digits);
  if (model.name() == "key") members += R"(, "camelot": )" + camelot_of(prediction);
  return members;
}

}  // namespace

const Prediction* Answers::find(std::string_view name) const {
  for (std::size_t i = 0; models_ && i < std::min(size(), models_->size()); ++i) {
    const auto& prediction = (*this)[i];
    if (prediction && (*models_)[i].name() == name) return &*prediction;
  }
  return nullptr;
}

std::vector<Prediction> Answers::or_blank() const {
  std::vector<Prediction> predictions;
  for (const auto& prediction : *this) predictions.push_back(prediction.value_or(Prediction()));
  return predictions;
}

// Written directly, since no JSON library spells stray bytes as Python does.
std::string to_json(const Prediction& prediction, const Model& model) {
  const auto members =
      model.gives_number() ? number_members(prediction, model) : label_members(prediction, model);
  return fmt::format("{{{}{}}}", members, prediction.said ? R"(, "said": true)" : "");
}

std::string in_words(const Prediction& prediction, const Model& model, std::size_t most_labels) {
  if (prediction.said) return as_said(prediction, model, most_labels);
  if (!prediction.familiar) return "-";
  if (prediction.number && !prediction.sure) return "unsure (" + number_in(prediction, model, "") + ')';
  if (model.gives_number()) return number_in(prediction, model, "-");
  if (shows_runners_up(model) && std::min(most_labels, prediction.scores.size()) > 1)
    return with_runners_up(prediction, model, most_labels);
  if (is_none(prediction, model)) return std::string(none_words);
  if (prediction.labels.empty()) return "unsure (" + with_confidence(prediction.best) + ')';
  std::string words;
  for (std::size_t i = 0; i < std::min(most_labels, prediction.labels.size()); ++i) {
    append_item(words, ", ", with_confidence(prediction.labels[i]));
  }
  return words;
}

std::string percent(float probability) {
  return fmt::format("{}%", std::min(static_cast<int>(100 * static_cast<double>(probability)), 99));
}

std::vector<Column> columns_of(const Model& model) {
  using enum Column::Kind;
  const auto& name = model.name();
  if (has_confidence(model)) return {{name, number}, {name + "_confidence", confidence}};
  if (model.gives_number()) return {{name, number}};
  std::vector<Column> columns{{name, label},
                              {name + "_confidence", confidence},
                              {name + "_labels", labels},
                              {name + "_scores", scores}};
  if (has_none(model)) columns.push_back({name + "_none", number});
  return columns;
}

std::vector<std::string> csv_header(const Model& model) {
  if (model.gives_number() && !has_confidence(model)) return {model.name()};
  std::vector<std::string> names{model.name(), model.name() + "_confidence"};
  if (shows_runners_up(model))
    names.insert(names.end(), {model.name() + "_likeliest", model.name() + "_none"});
  return names;
}

std::vector<std::string> csv_cells(const std::optional<Prediction>& prediction, const Model& model) {
  if (!prediction) return std::vector<std::string>(csv_header(model).size());
  if (has_confidence(model)) {
    if (!prediction->number) return {"", ""};
    return {number_in(*prediction, model, ""), decimal(prediction->confidence, confidence_digits)};
  }
  if (model.gives_number()) return {number_in(*prediction, model, "")};
  std::string labels;
  std::string confidences;
  for (const auto& guess : prediction->labels) {
    append_item(labels, "; ", guess.label);
    append_item(confidences, "; ", decimal(guess.confidence, confidence_digits));
  }
  if (!shows_runners_up(model)) return {labels, confidences};
  return {labels, confidences, labels_in(likeliest(*prediction, model), "; "),
          decimal(chance_of_none(*prediction), confidence_digits)};
}

}  // namespace earmark
