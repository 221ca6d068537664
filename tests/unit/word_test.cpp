#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "word/store.hpp"

namespace earmark::word {
namespace {

namespace fs = std::filesystem;

/// What a store says of each recording, by name, since the order of its genres may depend on when it read.
std::map<Recording, std::string> summary_of(const Store& store) {
  std::map<Recording, std::string> summary;
  for (const auto& [recording, evidence] : store.evidence()) {
    auto& text = summary[recording] = evidence.none ? "none " : std::to_string(evidence.weight());
    for (const int place : evidence.is) text += " " + store.genres().at(place);
    for (const int place : evidence.is_not) text += " not " + store.genres().at(place);
  }
  for (const auto& genre : std::set(store.genres().begin(), store.genres().end())) summary[0] += genre + ";";
  return summary;
}

class WordStore : public testing::Test {
 protected:
  ~WordStore() override { fs::remove_all(folder_); }

  std::int64_t take_random_step(Store& store) {
    const auto any = [&](const Labels& some) { return some[random_() % some.size()]; };
    if (random_() % 8 == 0) {
      return store.use(random_() % 2 == 0 ? List()
                                          : List({{.from = "A", .to = any({"B", "B; E"})}, {.from = "C"}}));
    }
    const auto part = random_() % 2 == 0 ? Part::genre : Part::tag;
    const auto text =
        part == Part::tag ? any({"A", "B", "C; D", ""}) : any({"A", "D; B", "not A", "not D", "none", ""});
    const Entry entry{
        .recording = static_cast<Recording>(1 + random_() % 5), .part = part, .saying = parse(part, text)};
    return store.add({&entry, 1});
  }

  fs::path folder_ = fs::temp_directory_path() / ("earmark-word-" + std::to_string(std::random_device()()));
  Settings settings_{.library = folder_ / "library.db"};
  std::mt19937 random_{1};
};

TEST_F(WordStore, CatchingUpGivesWhatReadingAfreshDoes) {
  Store writer(settings_);
  Store reader(settings_);
  for (int turn = 0; turn < 150; ++turn) {
    const auto revision = reader.revision();
    const auto genres = reader.genres();
    auto before = summary_of(reader);
    const auto step = take_random_step(writer);
    EXPECT_EQ(reader.catch_up(), step != 0);
    auto now = summary_of(reader);
    ASSERT_EQ(now, summary_of(Store(settings_)));
    if (reader.genres_revision() > revision) continue;

    // Otherwise the genres have only grown, and no other recording has changed.
    ASSERT_EQ(std::ranges::mismatch(genres, reader.genres()).in1, genres.end());
    auto changed = reader.changed_since(revision);
    changed.push_back(0);
    for (const auto recording : changed) before[recording] = now[recording];
    ASSERT_EQ(before, now);
  }
}

TEST_F(WordStore, TakingStepsBackRestoresEachEarlierState) {
  Store store(settings_);
  std::vector<std::pair<std::int64_t, std::map<Recording, std::string>>> steps;
  for (int turn = 0; turn < 60; ++turn) {
    auto before = summary_of(store);
    steps.emplace_back(take_random_step(store), std::move(before));
  }
  for (; !steps.empty(); steps.pop_back()) {
    store.take_back(steps.back().first);
    ASSERT_EQ(summary_of(store), steps.back().second);
  }
}

TEST(Saying, ReadsBackWhatItWrites) {
  const Labels labels = {"Rock", "none",  "None",   "not",     "Not Jazz",
                         "this", "\"x\"", "(none)", "a \"b\"", "演歌"};
  for (const auto& label : labels) {
    for (const Saying& saying : {Saying{.is = {label}}, Saying{.is = {"Z"}, .is_not = {label}},
                                 Saying{.is_not = {label}, .none = true}}) {
      EXPECT_EQ(parse(Part::genre, to_text(saying)), saying) << to_text(saying);
    }
  }
}

TEST(List, RenamingTwiceChangesNothingMore) {
  const Labels names = {"Hip-Hop", "hip hop", "HipHop", "Rap", "rap", "Soul", "Funk", "Funk; Soul", ""};
  std::mt19937 random(2);
  int lists = 0;
  for (int turn = 0; turn < 500; ++turn) {
    GenreList rows;
    for (int i = 0; i < 4; ++i)
      rows.push_back({.from = names[random() % 7], .to = names[random() % names.size()]});
    List list;
    try {
      list = List(rows);
    } catch (const Error&) {
      continue;
    }
    ++lists;
    for (const auto& row : rows) {
      const auto& once = *list.meaning_of(row.from);
      for (const auto& genre : once) {
        const auto& twice = *list.meaning_of(genre);
        EXPECT_TRUE(has_label(twice, genre)) << genre;
        for (const auto& name : twice) EXPECT_TRUE(has_label(once, name)) << name;
      }
    }
  }
  EXPECT_GT(lists, 100);
}

}  // namespace
}  // namespace earmark::word
