#include "cli/dialogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <thread>

#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "earmark/word.hpp"
#include "os/keyboard.hpp"
#include "os/serving.hpp"

namespace earmark::cli {
namespace {

constexpr std::string_view keys =
    "1-9 accept a guess   t type a genre   n none   x not the first guess\n"
    "p play   a album or track   s skip   u take back   q quit\n";

/// In the desktop's player, which it does not wait for. False if that fails at once.
bool play(const std::string& path) {
  constexpr std::chrono::milliseconds patience(300);
  std::packaged_task<bool(std::string)> open(os::open_in_browser);
  auto opened = open.get_future();
  std::thread(std::move(open), path).detach();
  return opened.wait_for(patience) == std::future_status::timeout || opened.get();
}

class Dialogue {
 public:
  Dialogue(Review& review, const Settings& settings, Console& console)
      : review_(review), word_(settings), console_(console) {}

  void run(std::size_t count) {
    print(keys);
    while (!has_quit_ && answers_.size() < count) {
      auto question = next();
      if (!question) return print("\nThere is nothing more to ask.\n");
      show(*question);
      for (bool whole_album = true; !respond(*question, whole_album);) continue;
    }
  }

 private:
  struct Answer {
    Question question;
    std::int64_t step;
  };

  void print(std::string_view text) {
    console_.print(text);
    console_.flush();
  }

  /// Chosen afresh each time, so that the guesses know of the last answer.
  std::optional<Question> next() {
    if (again_) return std::exchange(again_, std::nullopt);
    auto questions = review_.questions(1, skipped_);
    if (questions.empty()) return {};
    return std::move(questions.front());
  }

  void show(const Question& question) {
    const auto& track = question.track;
    auto text = fmt::format("\n[{}]\n{} ({})\n", in_words(review_.standing()), printable(display_name(track)),
                            clock_time(track.seconds));
    text += fmt::format("  {}\n", printable(name_of(track)));
    if (!track.genre_tag.empty()) text += fmt::format("  tagged {}\n", printable(track.genre_tag));
    for (std::size_t i = 0; i < question.guesses.size(); ++i) {
      text += fmt::format("  {} {}\n", i + 1, printable(in_words(question.guesses[i])));
    }
    print(text);
  }

  /// Takes one key, and says whether that ended the question.
  bool respond(const Question& question, bool& whole_album) {
    const bool covers_album = whole_album && question.album.size() > 1;
    print(covers_album ? fmt::format("{} of {}> ", counted(question.album.size(), "track"),
                                     printable(question.track.album))
                       : "this track> ");
    const auto ids = covers_album ? question.album : std::vector{question.track.id};
    const char key = keyboard_.key().value_or('q');
    const auto guess = static_cast<std::size_t>(key - '1');
    if (guess < question.guesses.size()) return record(question, ids, quoted(question.guesses[guess]));
    switch (key) {
      case 't':
        print("genre: ");
        return record_typed(question, ids, keyboard_.line());
      case 'n':
        return record(question, ids, "none");
      case 'x':
        if (question.guesses.empty()) break;
        return record(question, ids, "not " + quoted(question.guesses.front()));
      case 'p':
        print(play(question.track.path) ? "playing\n" : "no player would open it; earmark app has its own\n");
        return false;
      case 'a':
        whole_album = !whole_album;
        print("\n");
        return false;
      case 's':
      case ' ':
        skipped_.push_back(question.track.id);
        print("skipped\n");
        return true;
      case 'u':
        return take_back();
      case 'q':
        has_quit_ = true;
        print("\n");
        return true;
      default:
        break;
    }
    print(fmt::format("\n{}", keys));
    return false;
  }

  /// So that a genre that is called "None" stays a genre.
  static std::string quoted(const Guess& guess) { return '"' + guess.label + '"'; }

  bool record_typed(const Question& question, const std::vector<TrackId>& ids, const std::string& typed) {
    return !trimmed(typed).empty() && record(question, ids, typed);
  }

  bool record(const Question& question, const std::vector<TrackId>& ids, const std::string& genre) {
    try {
      const auto done = word_.correct({.ids = ids}, {.genre = genre});
      for (const auto& failure : done.failures) console_.report_failure(failure);
      answers_.push_back({.question = question, .step = done.step});
    } catch (const Error& error) {
      print(printable(error.what()) + '\n');
      return false;
    }
    skipped_.push_back(question.track.id);  // "not this" leaves it open, but once is enough
    print(printable(word_.said_of(question.track.id).genre) + '\n');
    return true;
  }

  bool take_back() {
    if (answers_.empty()) {
      print("nothing to take back\n");
      return false;
    }
    auto& last = answers_.back();
    if (last.step != 0) word_.take_back(last.step);
    std::erase(skipped_, last.question.track.id);
    again_ = std::move(last.question);
    answers_.pop_back();
    print("taken back\n");
    return true;
  }

  Review& review_;
  Word word_;
  Console& console_;
  os::Keyboard keyboard_;
  std::vector<Answer> answers_;
  std::vector<TrackId> skipped_;
  std::optional<Question> again_;  ///< whose answer was just taken back
  bool has_quit_ = false;
};

}  // namespace

void ask(Review& review, std::size_t count, const Settings& settings, Console& console) {
  Dialogue(review, settings, console).run(count);
}

std::string in_words(const Guess& guess) { return guess.label + ' ' + percent(guess.confidence); }

std::string in_words(const Standing& standing) {
  auto words = fmt::format("{} of {} answered", standing.answered, counted(standing.tracks, "track"));
  if (standing.tagged > 0) words += fmt::format(", {} from tags", standing.tagged);
  words += fmt::format("; {}% sure", static_cast<int>(100 * standing.sure));
  if (!standing.accuracy) return words + "; too few answers to tell the accuracy";
  return words +
         fmt::format("; about {} right on new artists", percent(static_cast<float>(*standing.accuracy)));
}

}  // namespace earmark::cli
