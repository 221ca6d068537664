#include "collection/answerer.hpp"

#include <algorithm>

#include "collection/agreement.hpp"
#include "model/definition.hpp"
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

}  // namespace

Answerer::Answerer(std::vector<Model> models)
    : models_(std::make_shared<std::vector<Model>>(std::move(models))),
      sets_{&features::usual_set(features::Medium::audio)} {
  for (const auto& model : *models_) {
    const auto* set = &features::feature_set(model.features());
    if (std::ranges::count(sets_, set) == 0) sets_.push_back(set);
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
  for (std::size_t set = 0; set < sets_.size(); ++set) answer_by(set, tracks);
  if (overlay_) overlay_->apply(tracks);
  make_answers_agree(models(), tracks);
}

void Answerer::answer_by(std::size_t set, std::span<Analysed> tracks) const {
  learn::Table table(sets_[set]->columns);
  table.reserve(std::ssize(tracks));
  std::vector<Track*> heard;
  for (auto& analysed : tracks) {
    const auto& analysis = analysed.analyses[set];
    if (analysed.track.status != Status::ok || !analysis) continue;
    table.add(analysis->dense, analysis->sparse);
    heard.push_back(&analysed.track);
  }
  if (heard.empty()) return;

  for (std::size_t place = 0; place < models_->size(); ++place) {
    const auto& model = (*models_)[place];
    if (model.features() != sets_[set]->name || word::is_from_word(model)) continue;
    auto predictions = model::predict(model.definition(), table);
    for (std::size_t i = 0; i < heard.size(); ++i) heard[i]->predictions[place] = std::move(predictions[i]);
  }
  if (set == 0) mark_what_is_not_music(*models_, table, heard);
}

std::span<const float> sound_of(const Analysed& analysed) {
  const auto& analysis = analysed.analyses[0];
  if (analysed.track.status != Status::ok || !analysis) return {};
  return analysis->dense;
}

}  // namespace earmark::collection
