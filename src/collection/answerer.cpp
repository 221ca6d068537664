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

bool has_context(const Model& model) { return model.definition().context_version > 0; }

struct Rows {
  learn::Table table;
  std::vector<Track*> tracks;  ///< those that have the features, one for each example
};

/// The tracks' values of one set. The context is that of the first set.
Rows rows_of(std::span<Analysed> tracks, library::Sets sets, std::size_t set, bool with_context) {
  Rows rows{.table = learn::Table(sets[set]->columns + (with_context ? sets[0]->columns : 0))};
  rows.table.reserve(std::ssize(tracks));
  std::vector<float> joined;
  for (auto& analysed : tracks) {
    const auto& analysis = analysed.analyses[set];
    if (analysed.track.status != Status::ok || !analysis) continue;
    if (with_context) {
      joined = analysis->dense;
      const auto context = sound_of(analysed);
      joined.insert(joined.end(), context.begin(), context.end());
      if (std::ssize(joined) != rows.table.columns()) continue;
    }
    rows.table.add(with_context ? joined : analysis->dense, analysis->sparse);
    rows.tracks.push_back(&analysed.track);
  }
  return rows;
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
  for (const bool with_context : {false, true}) {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < models_->size(); ++place) {
      const auto& model = (*models_)[place];
      const bool takes_these = model.features() == sets_[set]->name && has_context(model) == with_context;
      if (takes_these && !word::is_from_word(model)) places.push_back(place);
    }
    const bool knows_music = set == 0 && !with_context;
    if (places.empty() && !knows_music) continue;

    const auto [table, heard] = rows_of(tracks, sets_, set, with_context);
    if (heard.empty()) continue;
    for (const auto place : places) {
      auto predictions = model::predict((*models_)[place].definition(), table);
      for (std::size_t i = 0; i < heard.size(); ++i) heard[i]->predictions[place] = std::move(predictions[i]);
    }
    if (knows_music) mark_what_is_not_music(*models_, table, heard);
  }
}

std::span<const float> sound_of(const Analysed& analysed) {
  const auto& analysis = analysed.analyses[0];
  if (analysed.track.status != Status::ok || !analysis) return {};
  return analysis->dense;
}

}  // namespace earmark::collection
