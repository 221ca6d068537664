#include "earmark/review.hpp"

#include <fmt/format.h>

#include <span>

#include "cli/dialogue.hpp"
#include "cli/listing.hpp"
#include "cli/rows.hpp"
#include "cli/verbs.hpp"
#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "os/terminal.hpp"

namespace earmark::cli {
namespace {

constexpr std::size_t usual_count = 10;
constexpr std::size_t guesses_in_table = 3;

struct Options {
  std::optional<std::size_t> count;
  bool doubts = false;
  std::vector<Model> models;
  std::string format;
};

using enum Listing::Align;

std::string table_of(std::span<const Question> questions) {
  Listing table({{"guesses", left}, {"tracks", right}, {"path", left}});
  for (const auto& question : questions) {
    const auto best = std::span(question.guesses).first(std::min(guesses_in_table, question.guesses.size()));
    const auto guesses = joined(best, ", ", [](const Guess& guess) { return in_words(guess); });
    table.add({guesses, std::to_string(question.album.size()), shown_name(question.track)});
  }
  return table.text();
}

std::string table_of(std::span<const Doubt> doubts) {
  Listing table(
      {{"wrong", right}, {"tag", left}, {"sounds like", left}, {"tracks", right}, {"first track", left}});
  for (const auto& doubt : doubts) {
    table.add({percent(doubt.probability), doubt.tag, in_words(doubt.guess),
               std::to_string(doubt.tracks.size()), shown_name(doubt.tracks.front())});
  }
  return table.text();
}

/// It has a row for each track, in the form that `correct --import` reads.
std::string csv_of(std::span<const Doubt> doubts) {
  using Cells = std::vector<std::string>;
  constexpr int digits = 3;
  auto text = csv_row(Cells{"path", "genre", "tagged", "probability", "artist", "album"});
  for (const auto& doubt : doubts) {
    for (const auto& track : doubt.tracks) {
      text += csv_row(Cells{name_of(track), doubt.guess.label, doubt.tag, decimal(doubt.probability, digits),
                            track.artist, track.album});
    }
  }
  return text;
}

void print_questions(Review& review, const Options& options, Console& console) {
  const auto questions = review.questions(options.count.value_or(usual_count));
  const auto& models = review.models();
  if (options.format == "jsonl") {
    for (const auto& question : questions) console.print(to_json(question.track, models) + '\n');
  } else if (options.format == "csv") {
    const auto csv = CsvRows::of_scan(models);
    console.print(csv.header());
    for (const auto& question : questions) console.print(csv.row(question.track));
  } else if (!questions.empty()) {
    console.print(table_of(questions));
  }
  if (questions.empty()) console.say(why_nothing_is_asked(review.standing()));
}

void print_doubts(Review& review, const Options& options, Console& console) {
  auto doubts = review.doubts();
  doubts.resize(std::min(doubts.size(), options.count.value_or(doubts.size())));
  if (options.format == "jsonl") {
    for (const auto& doubt : doubts) console.print(to_json(doubt) + '\n');
  } else if (options.format == "csv") {
    console.print(csv_of(doubts));
  } else if (!doubts.empty()) {
    console.print(table_of(doubts));
  }
  if (doubts.empty()) console.say("No genre tag looks wrong.");
}

void print_first_doubts(Review& review, Console& console) {
  const auto doubts = review.doubts();
  if (doubts.empty()) return;
  console.print("\nTags that are probably wrong:\n");
  console.print(table_of(std::span(doubts).first(std::min(usual_count, doubts.size()))));
  if (doubts.size() > usual_count) {
    console.print(
        fmt::format("and {} more, which earmark review --doubts lists\n", doubts.size() - usual_count));
  }
}

void run(const Options& options, bool has_format, Context& context) {
  auto& console = context.console;
  Review review(context.settings, options.models);
  auto standing = review.standing();
  if (standing.tracks == 0) throw Error("the library has no audio yet; run earmark scan on your music first");
  if (options.doubts) return print_doubts(review, options, console);
  if (!has_format && os::is_terminal(stdin) && os::is_terminal(stdout)) {
    ask(review, options.count.value_or(standing.tracks), context.settings, console);
    standing = review.standing();
  } else {
    print_questions(review, options, console);
  }
  if (options.format == "table") print_first_doubts(review, console);
  console.say(in_words(standing));
}

}  // namespace

void add_review(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_verb(
      "review", "Answer the questions that best teach your genres, and find wrong tags", "--count 20");
  verb.add_option("--count", options->count,
                  "How many questions (default: 10, or on a terminal until you quit)")
      ->check(within(std::size_t{1}, Review::most_questions))
      ->option_text("N");
  verb.add_flag("--doubts", options->doubts, "List just the albums whose genre tag is probably wrong");
  add_models(verb, options->models);
  add_excludes(verb, context.settings);
  add_format(verb, options->format, {"table", "csv", "jsonl"});
  verb.callback([options, &verb, &context] { run(*options, verb.count("--format") > 0, context); });
}

}  // namespace earmark::cli
