#include "word/overlay.hpp"

#include <algorithm>

#include "earmark/examples.hpp"
#include "library/places.hpp"
#include "model/definition.hpp"
#include "word/outrank.hpp"

namespace earmark::word {
namespace {

using library::Analysed;
using model::Definition;

constexpr std::string_view about_yours = "Learnt from your word.";

std::optional<std::size_t> place_of(const std::vector<Model>& models, std::string_view name) {
  const auto found = std::ranges::find(models, name, &Model::name);
  if (found == models.end()) return {};
  return found - models.begin();
}

/// Adds the labels that the model lacks, each as a family of its own. Gives the places of all of them.
std::vector<std::size_t> add_labels(Definition& model, const Labels& labels) {
  std::unordered_map<std::string, std::size_t> known;
  for (std::size_t i = 0; i < model.labels.size(); ++i) known.emplace(label_key(model.labels[i]), i);
  std::vector<std::size_t> places;
  for (const auto& label : labels) {
    const auto [found, is_new] = known.emplace(label_key(label), model.labels.size());
    if (is_new && !model.families.empty()) model.families.push_back(std::ssize(model.labels));
    if (is_new && !model.limits.empty()) model.limits.emplace_back();
    if (is_new) model.labels.push_back(label);
    places.push_back(found->second);
  }
  return places;
}

Model with_labels(const Model& model, const Labels& labels) {
  const auto is_known = [&](const std::string& label) { return has_label(model.labels(), label); };
  if (model.gives_number() || std::ranges::all_of(labels, is_known)) return model;
  auto definition = std::make_shared<Definition>(model.definition());
  add_labels(*definition, labels);
  return {model.name(), std::move(definition)};
}

bool have_same_labels(const std::vector<Model>& some, const std::vector<Model>& others) {
  return std::ranges::equal(some, others, [](const Model& a, const Model& b) {
    return a.labels() == b.labels() && a.definition().families == b.definition().families &&
           is_from_word(a) == is_from_word(b);
  });
}

bool is_heard(const Analysed& analysed) {
  return analysed.track.status == Status::ok && analysed.medium == features::Medium::audio;
}

}  // namespace

bool is_from_word(const Model& model) { return model.definition().about == about_yours; }

Overlay::Overlay(Models heard, const Settings& settings, Genre genre, std::unique_ptr<Guesser> guesser)
    : heard_(std::move(heard)),
      store_(settings),
      genre_(genre),
      guesser_(std::move(guesser)),
      shown_{heard_},
      heard_genre_(place_of(*heard_, "genre")) {
  update();
}

bool Overlay::catch_up() {
  if (!store_.catch_up()) return false;
  update();
  return true;
}

void Overlay::update() {
  auto models = *heard_;
  if (const auto mood = place_of(models, "mood")) models[*mood] = with_labels(models[*mood], store_.moods());
  yours_.reset();
  own_yours_ = genre_ == Genre::both ? place_of(models, yours_name) : std::nullopt;
  if (own_yours_ && is_from_word(models[*own_yours_])) own_yours_.reset();
  if (own_yours_) {
    models[*own_yours_] = with_labels(models[*own_yours_], store_.genres());
  } else if (heard_genre_ && store_.has_genres()) {
    const auto yours = own_genres(models[*heard_genre_]);
    yours_ = place_of(models, yours.name()).value_or(models.size());
    if (*yours_ == models.size()) {
      models.push_back(yours);
    } else {
      models[*yours_] = yours;
    }
    if (!store_.genres().empty()) guesser_->learn(store_);
  }
  if (!have_same_labels(models, *shown_.back())) {
    shown_.push_back(std::make_shared<std::vector<Model>>(std::move(models)));
  }
}

/// What names the labels of the genre in the person's terms.
Model Overlay::own_genres(const Model& heard) {
  auto definition = std::make_shared<Definition>();
  definition->about = about_yours;
  definition->features = heard.features();
  definition->features_version = heard.definition().features_version;
  definition->threshold = heard.definition().threshold;
  if (genre_ == Genre::yours && store_.list().empty()) {
    definition->labels = heard.labels();
    definition->families = heard.definition().families;
    definition->exclusive = heard.definition().exclusive;
  }
  places_ = add_labels(*definition, store_.genres());
  for (std::size_t i = 0; i < places_.size(); ++i) definition->labels[places_[i]] = store_.genres()[i];
  return {genre_ == Genre::yours ? "genre" : std::string(yours_name), std::move(definition)};
}

void Overlay::apply(std::span<Analysed> tracks) const {
  if (store_.revision() == 0) return;
  std::vector<const Analysed*> asked;
  for (const auto& analysed : tracks) {
    if (yours_ && is_heard(analysed) && analysed.analyses[0]) asked.push_back(&analysed);
  }
  const bool can_guess = !asked.empty() && !store_.genres().empty();
  auto guesses =
      can_guess ? guesser_->guess(asked) : std::vector<Prediction>(asked.size(), {.familiar = false});
  for (std::size_t next = 0; auto& analysed : tracks) {
    std::optional<Prediction> guess;
    if (next < asked.size() && asked[next] == &analysed) guess = std::move(guesses[next++]);
    apply(analysed, std::move(guess));
  }
}

void Overlay::apply(Analysed& analysed, std::optional<Prediction> guess) const {
  const auto& shown = *models();
  Answers answers(models());
  std::ranges::move(analysed.track.predictions, answers.begin());
  analysed.track.predictions = std::move(answers);
  if (!is_heard(analysed)) return;

  auto& track = analysed.track;
  const auto recording = library::fingerprint_of(analysed);
  const auto correct = [&](std::optional<std::size_t> place, Part part) {
    if (!place) return;
    auto& answer = track.predictions[*place];
    if (answer) answer->scores.resize(shown[*place].labels().size());  // for the person's own labels
    outrank(answer, shown[*place], store_.said(recording, part), part);
  };
  for (const auto part : {Part::mood, Part::bpm, Part::key}) correct(place_of(shown, answer_of(part)), part);
  correct(own_yours_, Part::genre);
  if (!guess || !yours_ || !heard_genre_) return;

  const auto saying = store_.said(recording, Part::genre);
  const auto& heard = track.predictions[*heard_genre_];
  const bool is_overruled = heard && has_ruled_out_label(*heard, (*heard_)[*heard_genre_], saying);
  if (!saying.is.empty()) track.music = true;
  if (genre_ == Genre::yours) {
    guess = one_genre(heard.value_or(Prediction{.familiar = false}), std::move(*guess),
                      (*heard_)[*heard_genre_], shown[*yours_]);
  }
  outrank(guess, shown[*yours_], saying, Part::genre);
  auto& yours = track.predictions[*yours_].emplace(std::move(guess).value_or(Prediction()));
  yours.said |= is_overruled && yours.labels.empty();
  yours.sure = yours.said || !yours.labels.empty() || !store_.list().empty();  // for genre_of
}

/// With no list, the labels are the model's and then the person's others, and either answer may stand.
Prediction Overlay::one_genre(Prediction heard, Prediction yours, const Model& model,
                              const Model& shown) const {
  if (!store_.list().empty()) return yours;
  const auto& labels = shown.labels();
  std::vector<float> scores(labels.size());
  for (std::size_t i = 0; i < yours.scores.size(); ++i) scores[places_[i]] = yours.scores[i];
  if (!yours.labels.empty()) {
    yours.scores = std::move(scores);
    return yours;
  }

  std::ranges::copy(heard.scores, scores.begin());
  heard.scores = std::move(scores);
  const auto spell_as_theirs = [&](Guess& guess) {
    const auto found = std::ranges::find(model.labels(), guess.label);
    if (found != model.labels().end()) guess.label = labels[found - model.labels().begin()];
  };
  spell_as_theirs(heard.best);
  std::ranges::for_each(heard.labels, spell_as_theirs);
  if (heard.labels.empty() && yours.familiar && yours.best.confidence > heard.best.confidence)
    heard.best = yours.best;
  return heard;
}

}  // namespace earmark::word

const earmark::Prediction* earmark::genre_of(const Track& track) {
  const auto* yours = track.predictions.find(yours_name);
  return yours != nullptr && yours->sure ? yours : track.predictions.find("genre");
}
