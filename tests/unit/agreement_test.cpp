#include "collection/agreement.hpp"

#include <gtest/gtest.h>

#include <random>

#include "earmark/error.hpp"
#include "model/definition.hpp"
#include "model/file.hpp"

namespace earmark::collection {
namespace {

/// A track's answers, which a test sets before they are made to agree.
class Agreement : public testing::Test {
 protected:
  void give(const Model& model, Prediction answer) {
    models_.push_back(model);
    answers_.push_back(std::move(answer));
  }

  /// The built-in model's answer, with this score for one label and 0 for the rest.
  void give_label(const std::string& name, const std::string& label, float score) {
    const auto model = Model::built_in(name);
    Vector scores = Vector::Zero(std::ssize(model.labels()));
    scores[std::ranges::find(model.labels(), label) - model.labels().begin()] = score;
    give(model, model::decide(model.definition(), scores, true));
  }

  void give_number(const std::string& name, double number) {
    give(Model::built_in(name), {.number = number, .confidence = 1, .sure = true});
  }

  /// One answer after agreement. What was given is then forgotten.
  Prediction agreed(std::string_view name) {
    library::Analysed analysed;
    auto& answers = analysed.track.predictions;
    answers = Answers(std::make_shared<std::vector<Model>>(models_));
    std::ranges::move(answers_, answers.begin());
    make_answers_agree(models_, {&analysed, 1});
    models_.clear();
    answers_.clear();
    return *answers.find(name);
  }

  bool is_named(std::string_view name) { return !agreed(name).labels.empty(); }

 private:
  std::vector<Model> models_;
  std::vector<Prediction> answers_;
};

/// A model such as `train` makes.
Model trained(const std::string& name, std::vector<std::string> labels) {
  return {name, std::make_shared<model::Definition>(model::Definition{.labels = std::move(labels)})};
}

TEST_F(Agreement, AStyleIsNeverAgainstTheGenreSureOrNot) {
  for (const float confidence : {0.9f, 0.3f}) {
    for (const std::string genre : {"Electronic", "Dance", "Jazz", "Metal"}) {
      give_label("genre", genre, confidence);
      give_label("style", "Techno", 0.95f);
      EXPECT_EQ(is_named("style"), genre == "Electronic" || genre == "Dance") << genre << confidence;
    }
  }
}

TEST_F(Agreement, ThePersonsGenreOutranksTheModels) {
  give_label("genre", "Electronic", 0.9f);
  give_label("style", "Techno", 0.95f);
  give(trained("yours", {"Jazz"}), {.best = {"Jazz", 1}, .sure = true, .said = true});
  EXPECT_FALSE(is_named("style"));
}

TEST_F(Agreement, AScoreAloneIsNeverNamedAndKeepsItsOrder) {
  ASSERT_FALSE(model::can_name(Model::built_in("style").definition(), "Dubstep"));
  float last = 0;
  for (const float score : {0.1f, 0.55f, 0.7f, 0.9f, 1.0f}) {
    give_label("style", "Dubstep", score);
    const auto style = agreed("style");
    EXPECT_TRUE(style.labels.empty());
    EXPECT_GT(style.best.confidence, last);
    last = style.best.confidence;
  }
  EXPECT_LT(last, 0.6f);
}

TEST_F(Agreement, AMoodIsNamedJustWhereItIsSureAndFitsTheNumbers) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> share(0, 1);
  for (int i = 0; i < 200; ++i) {
    const float score = share(random);
    const float energy = share(random);
    const float valence = share(random);
    give_label("mood", "Sad", score);
    give_number("energy", energy);
    give_number("valence", valence);
    const auto mood = agreed("mood");
    EXPECT_EQ(mood.labels.size(), score >= 0.6f && energy <= 0.5f && valence <= 0.5f ? 1 : 0);
    EXPECT_EQ(mood.labels.empty(), mood.best.confidence < 0.6f);
    EXPECT_LE(mood.best.confidence, score);
  }
}

TEST_F(Agreement, AnUnsureMoodIsNotGuessedAgainstTheNumbers) {
  for (const double valence : {0.2, 0.8}) {
    give_label("mood", "Happy", 0.4f);
    give_number("valence", valence);
    EXPECT_EQ(agreed("mood").best.label == "Happy", valence > 0.5);
  }
}

TEST_F(Agreement, AStyleScoresLessBesideItsUsualTempoOrHalfOfThat) {
  const auto at = [&](double tempo) {
    give_label("style", "Trance", 0.4f);
    give_number("tempo", tempo);
    return agreed("style").best.confidence;
  };
  EXPECT_FLOAT_EQ(at(138), 0.4f);
  EXPECT_FLOAT_EQ(at(69), 0.4f);
  EXPECT_LT(at(131), at(138));
  EXPECT_LT(at(124), 0.1f);
}

TEST_F(Agreement, ValenceRisesWithAMajorKeyAndAFastTempoButNeverAgainstAMood) {
  const auto with = [&](const std::string& key, double tempo, float sadness) {
    give_label("mood", "Sad", sadness);
    give_label("key", key, 0.9f);
    give_number("tempo", tempo);
    give_number("valence", 0.48);
    return agreed("valence").number.value();
  };
  EXPECT_LT(with("Am", 115, 0), 0.42);
  EXPECT_GT(with("C", 115, 0), 0.54);
  EXPECT_GT(with("C", 160, 0), with("C", 115, 0));
  EXPECT_EQ(with("C", 160, 0.9f), 0.5);
}

TEST_F(Agreement, LeavesAUsersModelsAndWordAlone) {
  const Prediction sad{.labels = {{"Sad", 0.9f}}, .best = {"Sad", 0.9f}, .scores = {0.9f}};
  give(trained("mood", {"Sad"}), sad);
  give_label("style", "Techno", 0.9f);
  give_number("valence", 0.95);
  EXPECT_TRUE(is_named("mood"));

  give_label("mood", "Sad", 0.9f);
  give(trained("valence", {}), {.number = 7});
  EXPECT_TRUE(is_named("mood"));

  give(trained("genre", {"Peak time"}), {.best = {"Peak time", 0.9f}});
  give_label("style", "Techno", 0.9f);
  EXPECT_TRUE(is_named("style"));

  give(Model::built_in("mood"), {.labels = {{"Sad", 1}}, .scores = std::vector<float>(8), .said = true});
  give_number("valence", 0.95);
  EXPECT_TRUE(is_named("mood"));
}

TEST(Limits, AreSavedWithAModelAndMustFitItsLabels) {
  auto style = Model::built_in("style").definition();
  EXPECT_EQ(model::from_bytes(model::to_bytes(style)).limits.back().genres, style.limits.back().genres);
  style.limits.pop_back();
  EXPECT_THROW(model::from_bytes(model::to_bytes(style)), Error);
}

}  // namespace
}  // namespace earmark::collection
