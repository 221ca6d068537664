#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "earmark/settings.hpp"
#include "earmark/track.hpp"

#pragma GCC visibility push(default)

namespace earmark {

/// A track whose genre it would help to know.
struct Question {
  Track track;  ///< with its answers and its absolute path
  std::vector<Guess>
      guesses;  ///< at most nine, best first: the person's labels, and built-in ones until those fit

  /// What one answer can be given for: this track and the unanswered rest of its album, in order. It is
  /// just this track where it has no album, or is on a compilation.
  std::vector<TrackId> album;
};

/// How far the person's genres have been learnt. In a large library the shares come from a sample.
struct Standing {
  std::size_t tracks = 0;    ///< of audio, in the library
  std::size_t answered = 0;  ///< of those, with a genre that the person gave
  std::size_t tagged = 0;    ///< of the rest, with a genre that was taken from their tags
  double sure = 0;           ///< the share of the tracks for which `yours` has a label

  /// How often the best guess is right for an artist that it was not told about. Empty while too few
  /// artists have answers to tell.
  std::optional<double> accuracy;
};

/// An album, or a track that has none, whose genre tag is probably wrong.
struct Doubt {
  std::vector<Track> tracks;  ///< those with that tag, in order, without their answers
  std::string tag;            ///< as the person's list spells it
  Guess guess;                ///< what it sounds like: one of the person's genres, or else a built-in one
  float probability = 0;      ///< that the tag is wrong
};

/// One line of JSON, without the newline.
std::string to_json(const Doubt& doubt);

/// A track that the person has given a genre, near another.
struct Precedent {
  Track track;  ///< without its answers
  std::string label;
  bool from_tag = false;  ///< the label was taken from its tag
  float distance = 0;     ///< as in `similar`
};

/// Chooses the questions that teach `yours` most, and says how well that does. It only reads: answers are
/// recorded as corrections. Each call sees what any program has added to the library or to those, and learns
/// again if need be. Use it from one thread at a time.
class Review {
 public:
  static constexpr std::size_t most_questions = 1000;  ///< at once

  /// `own_models` come after the built-in ones, and replace those of the same name.
  explicit Review(Settings settings = {}, const std::vector<Model>& own_models = {});
  Review(Review&&) noexcept;
  Review& operator=(Review&&) noexcept;
  ~Review();

  /// Those that answered the tracks of the last questions.
  const std::vector<Model>& models() const;

  /// The most useful first, each unlike those before it. It leaves out the albums of `skipped`, what is not
  /// music, the settings' excludes and files that are not there.
  std::vector<Question> questions(std::size_t count = 5, std::span<const TrackId> skipped = {});

  /// The question about one track, with today's guesses. Empty if it is answered, or is no usable audio.
  std::optional<Question> question(TrackId track);

  Standing standing();

  /// The surest first. It leaves out what the person has corrected, and needs no answers.
  std::vector<Doubt> doubts();

  /// Why a track got its genre: the person's examples that sound most like it, nearest first.
  std::vector<Precedent> precedents(TrackId track, std::size_t count = 5);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace earmark

#pragma GCC visibility pop
