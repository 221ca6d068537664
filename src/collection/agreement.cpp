#include "collection/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "earmark/key.hpp"
#include "earmark/word.hpp"
#include "model/definition.hpp"

namespace earmark::collection {
namespace {

using model::Limit;

// Outside a style's usual range of tempo, its odds fall along a Gaussian curve. They never reach 0, since the
// tempo may be wrong or the track unusual.
constexpr double tempo_tolerance = 0.05;  // the curve's standard deviation in octaves, which is 3.5%
constexpr double least_tempo_factor = 0.15;

// A label that may not be named has its high scores compressed into this range, just below the threshold.
constexpr float held_range = 0.1f;

// What the key and the tempo add to the log odds of valence. docs/models/energy.md measures the gain.
constexpr double major_weight = 0.45;  // for a key that is surely major, and against for minor
constexpr double tempo_weight = 0.9;   // for each octave above the usual tempo
constexpr double usual_tempo = 115;    // BPM
constexpr double added_spread = 1.08;  // by which they widen its spread; dividing by it keeps valence a rank

/// What a track's other answers say. Each may be unknown.
struct Context {
  std::string_view genre;
  std::optional<double> tempo;
  std::optional<double> energy;
  std::optional<double> valence;
  double mode = 0;  ///< from -1 for minor to 1 for major
};

/// Finds the answers that limits speak of.
class ContextReader {
 public:
  explicit ContextReader(const std::vector<Model>& models)
      : tempo_(place_of_built_in(models, "tempo")),
        key_(place_of_built_in(models, "key")),
        energy_(place_of_built_in(models, "energy")),
        valence_(place_of_built_in(models, "valence")) {
    if (!key_) return;
    for (const auto& label : models[*key_].labels())
      modes_.push_back(Key::parse(label).value().minor ? -1 : 1);
  }

  Context read(const Track& track) const {
    return {.genre = known_genre(track),
            .tempo = number_at(track, tempo_),
            .energy = number_at(track, energy_),
            .valence = number_at(track, valence_),
            .mode = mode_of(track)};
  }

  /// Only for a track that has one.
  double& valence_of(Track& track) const {
    return track.predictions[valence_.value()].value().number.value();
  }

 private:
  using Place = std::optional<std::size_t>;

  /// A user's model of this name may mean anything by its numbers.
  static Place place_of_built_in(const std::vector<Model>& models, std::string_view name) {
    const auto found = std::ranges::find(models, name, &Model::name);
    if (found == models.end() || &found->definition() != &Model::built_in(name).definition()) return {};
    return found - models.begin();
  }

  static std::optional<double> number_at(const Track& track, Place place) {
    if (!place || !track.predictions[*place]) return {};
    return track.predictions[*place]->number;
  }

  double mode_of(const Track& track) const {
    if (!key_ || !track.predictions[*key_]) return 0;
    const auto& scores = track.predictions[*key_]->scores;
    return scores.empty() ? 0 : std::inner_product(modes_.begin(), modes_.end(), scores.begin(), 0.0);
  }

  /// The person's genre or else the model's, sure or not, if it is one of the built-in labels.
  std::string_view known_genre(const Track& track) const {
    for (const auto* answer : {genre_of(track), track.predictions.find("genre")}) {
      if (answer == nullptr || !answer->familiar) continue;
      if (std::ranges::count(genres_.labels(), answer->best.label) > 0) return answer->best.label;
    }
    return {};
  }

  Model genres_ = Model::built_in("genre");
  Place tempo_;
  Place key_;
  Place energy_;
  Place valence_;
  std::vector<float> modes_;  ///< of each key
};

bool is_outside(std::optional<double> value, std::span<const float> range) {
  return value && !range.empty() && (*value < range.front() || *value > range.back());
}

bool fits_numbers(const Limit& limit, const Context& context) {
  return !is_outside(context.energy, limit.energy) && !is_outside(context.valence, limit.valence);
}

bool may_be_named(const Limit& limit, const Context& context) {
  if (!limit.named || !fits_numbers(limit, context)) return false;
  return context.genre.empty() || limit.genres.empty() || std::ranges::count(limit.genres, context.genre) > 0;
}

/// 1 within the usual range, or at half or twice that, and less beside it.
float tempo_factor(double tempo, std::span<const float> range) {
  double octaves = 1;
  for (const double heard : {tempo / 2, tempo, tempo * 2}) {
    const double nearest = std::clamp<double>(heard, range.front(), range.back());
    octaves = std::min(octaves, std::abs(std::log2(heard / nearest)));
  }
  const double deviations = octaves / tempo_tolerance;
  return static_cast<float>(std::max(std::exp(-deviations * deviations / 2), least_tempo_factor));
}

float with_odds_times(float probability, float factor) {
  return probability * factor / (probability * factor + 1 - probability);
}

/// Below the threshold, and in the same order as before, so that scores still rank tracks.
float held_below(float threshold, float score) {
  const float knee = threshold - held_range;
  constexpr float margin = 0.99f;
  return score <= knee ? score : knee + margin * held_range * (score - knee) / (1 - knee);
}

void lower_scores(Prediction& answer, const model::Definition& model, const Context& context) {
  for (std::size_t i = 0; i < model.limits.size(); ++i) {
    const auto& limit = model.limits[i];
    float& score = answer.scores[i];
    if (context.tempo && !limit.tempo.empty()) {
      score = with_odds_times(score, tempo_factor(*context.tempo, limit.tempo));
    }
    if (score > model.threshold - held_range && !may_be_named(limit, context)) {
      score = held_below(model.threshold, score);
    }
  }
}

/// No label is added, since the person may have ruled one out.
void follow_scores(Prediction& answer, const model::Definition& model, const Context& context) {
  for (auto& guess : answer.labels) {
    guess.confidence = answer.scores[std::ranges::find(model.labels, guess.label) - model.labels.begin()];
  }
  std::erase_if(answer.labels, [&](const Guess& guess) { return guess.confidence < model.threshold; });
  std::ranges::sort(answer.labels, std::greater(), &Guess::confidence);

  // Even an unsure guess should not contradict the numbers beside it.
  const auto merit = [&](std::size_t i) {
    return std::pair(fits_numbers(model.limits[i], context), answer.scores[i]);
  };
  std::size_t best = 0;
  for (std::size_t i = 1; i < model.limits.size(); ++i) {
    if (merit(i) > merit(best)) best = i;
  }
  answer.best = {.label = model.labels[best], .confidence = answer.scores[best]};
}

/// Major keys and fast tempos sound brighter.
double refined_valence(double valence, const Context& context) {
  const double octaves = std::log2(context.tempo.value_or(usual_tempo) / usual_tempo);
  const double shift = major_weight * context.mode + tempo_weight * octaves;
  if (shift == 0 || valence <= 0 || valence >= 1) return valence;
  const double odds = (std::log(valence / (1 - valence)) + shift) / added_spread;
  return 1 / (1 + std::exp(-odds));
}

/// The nearest valence at which all of an answer's labels may be named.
double within_limits(double valence, const Prediction& answer, const model::Definition& model) {
  for (std::size_t i = 0; i < model.limits.size(); ++i) {
    const auto& range = model.limits[i].valence;
    if (range.empty() || answer.scores[i] < model.threshold) continue;
    valence = std::clamp<double>(valence, range.front(), range.back());
  }
  return valence;
}

}  // namespace

void make_answers_agree(const std::vector<Model>& models, std::span<library::Analysed> tracks) {
  const auto has_limits = [](const Model& model) { return !model.definition().limits.empty(); };
  const auto takes_part = [&](const Model& model) { return has_limits(model) || model.name() == "valence"; };
  if (std::ranges::none_of(models, takes_part)) return;
  const ContextReader reader(models);
  for (auto& analysed : tracks) {
    const auto context = reader.read(analysed.track);
    // Where the refined valence contradicts a mood, the valence is moved. So moods never depend on the key or
    // the tempo, and a filter by mood need not work those out.
    double valence = refined_valence(context.valence.value_or(0), context);
    for (std::size_t place = 0; place < models.size(); ++place) {
      auto& answer = analysed.track.predictions[place];
      if (!has_limits(models[place]) || !answer || answer->said) continue;
      lower_scores(*answer, models[place].definition(), context);
      follow_scores(*answer, models[place].definition(), context);
      valence = within_limits(valence, *answer, models[place].definition());
    }
    if (context.valence) reader.valence_of(analysed.track) = valence;
  }
}

std::vector<Model> models_needed_for(const std::set<std::string>& names, std::vector<Model> models) {
  if (names.contains("valence")) return models;  // it is refined, and then held to every other model's limits
  auto needed = names;
  if (names.contains(std::string(yours_name))) needed.insert("genre");
  for (const auto& model : models) {
    if (!names.contains(model.name())) continue;
    for (const auto& limit : model.definition().limits) {
      if (!limit.genres.empty()) needed.insert({"genre", std::string(yours_name)});
      if (!limit.tempo.empty()) needed.insert("tempo");
      if (!limit.energy.empty()) needed.insert("energy");
      if (!limit.valence.empty()) needed.insert("valence");
    }
  }
  std::erase_if(models, [&](const Model& model) { return !needed.contains(model.name()); });
  return models;
}

}  // namespace earmark::collection
