#include "collection/answerer.hpp"

#include <algorithm>

#include "collection/agreement.hpp"
#include "model/inputs.hpp"
#include "yours/learner.hpp"

namespace earmark::collection {
namespace {

/// The built-in genre model has learnt to tell music from speech, noise and tones. It may have answered
/// already.
void mark_what_is_not_music(const std::vector<Model>& models, const learn::Table& table,
                            std::span<Track* const> tracks) {
  const auto genre = Model::built_in("genre");
  const auto& judge = genre.definition();
  const auto found =
      std::ranges::find(models, &judge, [](const Model& model) { return &model.definition(); });
  const auto verdicts = found == models.end() ? model::predict(judge, table) : std::vector<Prediction>();
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const auto& verdict =
        verdicts.empty() ? tracks[i]->predictions[found - models.begin()].value() : verdicts[i];
    tracks[i]->music = verdict.familiar;
  }
}

struct Rows {
  learn::Table table;
  std::vector<Track*> tracks;  ///< those that have the features, one for each example
};

Rows rows_of(std::span<Analysed> tracks, library::Sets sets, const features::Joined& inputs) {
  Rows rows{.table = learn::Table(inputs.columns())};
  rows.table.reserve(std::ssize(tracks));
  for (auto& analysed : tracks) {
    if (analysed.track.status != Status::ok) continue;
    auto values = inputs.values(sets, analysed.analyses);
    if (!values) continue;
    rows.table.add(values->dense, std::move(values->sparse));
    rows.tracks.push_back(&analysed.track);
  }
  return rows;
}

}  // namespace

Answerer::Answerer(std::vector<Model> models)
    : models_(std::make_shared<std::vector<Model>>(std::move(models))),
      sets_{&features::usual_set(features::Medium::audio)} {
  readers_[std::string(sets_[0]->name)] = {};  // these features tell music even if no model reads them
  for (std::size_t place = 0; place < models_->size(); ++place) {
    const auto& model = (*models_)[place];
    const auto inputs = model::inputs_of(model.definition());
    inputs.add_parts_to(sets_);
    if (!word::is_from_word(model)) readers_[inputs.name()].push_back(place);
  }
}

Answerer::Answerer(std::vector<Model> models, const Settings& settings, Genre genre)
    : Answerer(std::move(models)) {
  if (models_->empty()) return;
  auto guesser = std::make_unique<yours::Learner>(settings, *models_);
  overlay_ = std::make_shared<word::Overlay>(models_, settings, genre, std::move(guesser));
}

void Answerer::answer(std::span<Analysed> tracks) const {
  if (models_->empty()) return;
  for (auto& analysed : tracks) analysed.track.predictions = Answers(models_);
  for (const auto& [inputs, places] : readers_) answer_by(inputs, places, tracks);
  if (overlay_) overlay_->apply(tracks);
  make_answers_agree(models(), tracks);
}

void Answerer::answer_by(std::string_view inputs, std::span<const std::size_t> places,
                         std::span<Analysed> tracks) const {
  const auto [table, heard] = rows_of(tracks, sets_, features::Joined(inputs));
  if (heard.empty()) return;
  for (const auto place : places) {
    auto predictions = model::predict((*models_)[place].definition(), table);
    for (std::size_t i = 0; i < heard.size(); ++i) heard[i]->predictions[place] = std::move(predictions[i]);
  }
  if (inputs == sets_[0]->name) mark_what_is_not_music(*models_, table, heard);
}

std::span<const float> sound_of(const Analysed& analysed) {
  const auto& analysis = analysed.analyses[0];
  if (analysed.track.status != Status::ok || !analysis) return {};
  return analysis->dense;
}

}  // namespace earmark::collection
