#include "cli/dialogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <future>
#include <thread>

#include "cli/listing.hpp"
#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "earmark/word.hpp"
#include "os/keyboard.hpp"
#include "os/serving.hpp"

namespace earmark::cli {
namespace {

constexpr std::string_view keys =
    "1-9 accept a guess   k keep its tag   t type a genre   n none\n"
    "x not the first guess   a album or track   p play\n"
    "s skip   u take back   q quit\n";

/// Opens the file in the desktop's player, and does not wait for that to end. False if it fails at once.
bool open_in_player(const std::string& path) {
  constexpr std::chrono::milliseconds patience(300);
  std::packaged_task<bool(std::string)> open(os::open_in_browser);
  auto opened = open.get_future();
  std::thread(std::move(open), path).detach();
  return opened.wait_for(patience) == std::future_status::timeout || opened.get();
}

/// Gives what to tell the person. A player cannot be told to start at an entry of a cue sheet.
std::string play(const Track& track) {
  if (!open_in_player(track.path)) return "no player would open it; earmark app has its own\n";
  return track.start > 0 ? fmt::format("playing its file; go to {}\n", clock_time(track.start)) : "playing\n";
}

/// As the value of a correction. The quotes keep a genre that is called "None" a genre.
std::string in_quotes(std::string_view genre) { return fmt::format("\"{}\"", trimmed(genre)); }

class Dialogue {
 public:
  Dialogue(Review& review, const Settings& settings, Console& console)
      : review_(review), word_(settings), console_(console) {}

  void run(std::size_t count) {
    print(keys);
    while (!has_quit_ && answers_.size() < count) {
      auto question = next();
      if (!question) return print(fmt::format("\n{}\n", why_nothing_is_asked(review_.standing())));
      show(*question);
      whole_album_ = true;
      while (!respond(*question)) continue;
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
    text += fmt::format("  {}\n", printable(shown_name(track)));
    if (!track.genre_tag.empty()) text += fmt::format("  tagged {}\n", printable(track.genre_tag));
    for (std::size_t i = 0; i < question.guesses.size(); ++i) {
      text += fmt::format("  {} {}\n", i + 1, printable(in_words(question.guesses[i])));
    }
    print(text);
  }

  /// Takes one key, and says whether that ended the question.
  bool respond(const Question& question) {
    const bool covers_album = whole_album_ && question.album.size() > 1;
    print(covers_album ? fmt::format("{} of {}> ", counted(question.album.size(), "track"),
                                     printable(question.track.album))
                       : "this track> ");
    const auto ids = covers_album ? question.album : std::vector{question.track.id};
    const int key = std::tolower(static_cast<unsigned char>(keyboard_.key().value_or('q')));
    const auto guess = static_cast<std::size_t>(key - '1');
    if (guess < question.guesses.size())
      return record(question, ids, in_quotes(question.guesses[guess].label));
    switch (key) {
      case 'k':
        return keep_tag(question, ids);
      case 't':
        print("genre: ");
        return record_typed(question, ids, keyboard_.line());
      case 'n':
        return record(question, ids, "none");
      case 'x':
        if (question.guesses.empty()) break;
        return record(question, ids, "not " + in_quotes(question.guesses.front().label));
      case 'p':
        print(play(question.track));
        return false;
      case 'a':
        whole_album_ = !whole_album_;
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

  bool keep_tag(const Question& question, const std::vector<TrackId>& ids) {
    auto genres = split(question.track.genre_tag, ';');
    std::erase_if(genres, [](const std::string& genre) { return trimmed(genre).empty(); });
    if (!genres.empty()) return record(question, ids, joined(genres, "; ", in_quotes));
    print("it has no genre tag\n");
    return false;
  }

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
  bool whole_album_ = true;        ///< whether the answer to this question is for its album
  bool has_quit_ = false;
};

}  // namespace

void ask(Review& review, std::size_t count, const Settings& settings, Console& console) {
  Dialogue(review, settings, console).run(count);
}

std::string why_nothing_is_asked(const Standing& standing) {
  if (standing.answered == standing.tracks) return "Every track has an answer.";
  return "There is nothing more to ask: the rest is skipped, not music or not there.";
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
