#include "earmark/review.hpp"

#include <fmt/format.h>

#include <span>

#include "cli/dialogue.hpp"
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

std::string question_row(std::string_view guesses, std::string_view tracks, std::string_view path) {
  return fmt::format("{:<44}  {:>6}  {}\n", printable(guesses), tracks, printable(path));
}

void print_questions(Review& review, const Options& options, Console& console) {
  const auto questions = review.questions(options.count.value_or(usual_count));
  const auto& models = review.models();
  const CsvRows csv({"path", "status", "seconds"}, models, {"message", "music", "track", "start", "title"});
  if (options.format == "csv") console.print(csv.header());
  if (questions.empty()) return console.say("There is nothing to ask.");
  if (options.format == "table") console.print(question_row("guesses", "tracks", "path"));
  for (const auto& question : questions) {
    if (options.format == "jsonl") console.print(to_json(question.track, models) + '\n');
    if (options.format == "csv") console.print(csv.row(question.track));
    if (options.format != "table") continue;
    const auto best = std::span(question.guesses).first(std::min(guesses_in_table, question.guesses.size()));
    const auto guesses = joined(best, ", ", [](const Guess& guess) { return in_words(guess); });
    console.print(question_row(guesses, std::to_string(question.album.size()), name_of(question.track)));
  }
}

std::string doubt_row(std::string_view wrong, std::string_view tag, std::string_view guess,
                      std::string_view tracks, std::string_view path) {
  return fmt::format("{:>5}  {:<16}  {:<19}  {:>6}  {}\n", wrong, printable(tag), printable(guess), tracks,
                     printable(path));
}

void print_table(std::span<const Doubt> doubts, Console& console) {
  if (!doubts.empty()) console.print(doubt_row("wrong", "tag", "sounds like", "tracks", "first track"));
  for (const auto& doubt : doubts) {
    console.print(doubt_row(percent(doubt.probability), doubt.tag, in_words(doubt.guess),
                            std::to_string(doubt.tracks.size()), name_of(doubt.tracks.front())));
  }
}

/// The CSV has a row for each track, in the form that `correct --import` reads.
void print_doubts(Review& review, const Options& options, Console& console) {
  auto doubts = review.doubts();
  doubts.resize(std::min(doubts.size(), options.count.value_or(doubts.size())));
  if (doubts.empty()) console.say("No genre tag looks wrong.");
  if (options.format == "table") return print_table(doubts, console);
  using Cells = std::vector<std::string>;
  if (options.format == "csv")
    console.print(csv_row(Cells{"path", "genre", "tagged", "probability", "artist", "album"}));
  for (const auto& doubt : doubts) {
    if (options.format == "jsonl") console.print(to_json(doubt) + '\n');
    if (options.format != "csv") continue;
    for (const auto& track : doubt.tracks) {
      console.print(csv_row(Cells{name_of(track), doubt.guess.label, doubt.tag, decimal(doubt.probability, 3),
                                  track.artist, track.album}));
    }
  }
}

void print_first_doubts(Review& review, Console& console) {
  const auto doubts = review.doubts();
  if (doubts.empty()) return;
  console.print("\nTags that are probably wrong:\n");
  print_table(std::span(doubts).first(std::min(usual_count, doubts.size())), console);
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
