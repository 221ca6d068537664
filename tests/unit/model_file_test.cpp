#include <fmt/format.h>
#include <gtest/gtest.h>
#include <xxhash.h>

#include "base/random.hpp"
#include "earmark/error.hpp"
#include "features/feature_set.hpp"
#include "model/file.hpp"

namespace earmark::model {
namespace {

using namespace learn;

/// It has a stage of every kind.
Definition example() {
  Random random(1);
  const auto values = [&](Index rows, Index columns) { return random.uniform_matrix(rows, columns); };
  const Bayes bayes{values(3, 3), values(3, 3).cwiseAbs(), values(1, 3)};
  return {
      .features = "surface13",
      .features_version = 1,
      .labels = {"a", "é", "c"},
      .families = {0, 0, 2},
      .scorer = {.stages = {Scale{values(1, 13), values(1, 13)}, Pick{{0, 3, 5, 12}}, Kernel{values(6, 4)},
                            Linear{values(6, 5), values(1, 5)}, Softmax{}, SquareRoot{}, Logarithm{2},
                            Rectify{}, Neighbours{values(4, 5), values(4, 3).cwiseAbs(), 2}, bayes,
                            Tree{{1, -1, -1}, {2, 0, 1}, {-1, 0, 0}, {bayes, bayes}}}}};
}

std::vector<float> scores_of(const Definition& model) {
  Table table(13);
  const Matrix rows = Random(2).uniform_matrix(3, 13);
  table.add({rows.data(), rows.data() + rows.size()});
  return predict(model, table).at(0).scores;
}

TEST(ModelFile, ComesBackWhole) {
  const auto bytes = to_bytes(example());
  EXPECT_EQ(to_bytes(from_bytes(bytes)), bytes);
  EXPECT_EQ(scores_of(from_bytes(bytes)), scores_of(example()));
}

TEST(Model, ScoresATrackTheSameAloneOrAmongOthers) {
  for (const auto& model :
       {example(), Model::built_in("genre").definition(), Model::built_in("mood").definition()}) {
    const Matrix rows =
        Random(4).uniform_matrix(50, features::feature_set(model.features).columns).cwiseAbs() / 10;
    Table all(rows.cols());
    for (Index i = 0; i < rows.rows(); ++i) all.add({&rows(i, 0), &rows(i, 0) + rows.cols()});
    const auto together = predict(model, all);
    for (Index i = 0; i < rows.rows(); ++i)
      ASSERT_EQ(predict(model, all.subset({i}))[0].scores, together[i].scores);
  }
}

// As a program that writes these files wrongly would leave them.
TEST(ModelFile, WithAWrongDescriptionIsRefusedOrSafeToUse) {
  const auto bytes = to_bytes(example());
  Random random(3);
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    auto body = bytes.substr(bytes.find('\n') + 1);
    const auto start = static_cast<std::size_t>(random.uniform() * static_cast<float>(body.find('\n') - 5));
    body.replace(body.find_first_of("0123456789", start), 1,
                 std::array{"0", "1", "7", "-1", "99999999999", "[]"}[trial % 6]);
    try {
      const auto model =
          from_bytes(fmt::format("earmark model 1 {:016x}\n", XXH64(body.data(), body.size(), 0)) + body);
      for (const float score : scores_of(model)) ASSERT_TRUE(score >= 0 && score <= 1);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1500);
}

}  // namespace
}  // namespace earmark::model
