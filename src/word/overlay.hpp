#pragma once

#include <deque>

#include "word/guesser.hpp"

namespace earmark::word {

/// Where the genre in the person's terms goes.
enum class Genre : std::uint8_t {
  both,  ///< in `yours`, beside a `genre` that depends on the sound alone
  yours  ///< in `genre`, for a job that uses one genre. With no list, the model's stands where yours is
         ///< unsure.
};

/// Lays a person's word over the answers of some models.
class Overlay {
 public:
  using Models = std::shared_ptr<const std::vector<Model>>;

  Overlay(Models heard, const Settings& settings, Genre genre, std::unique_ptr<Guesser> guesser);

  /// Reads and learns what has been said since, and says whether there was any.
  bool catch_up();

  /// Those that were given, with the person's labels, and then perhaps `yours`.
  const Models& models() const { return shown_.back(); }

  const Store& store() const { return store_; }
  Guesser& guesser() const { return *guesser_; }

  /// The tracks come with answers by the models that were given, and leave with answers by `models`.
  void apply(std::span<library::Analysed> tracks) const;

 private:
  void update();
  Model own_genres(const Model& heard);
  Prediction one_genre(Prediction heard, Prediction yours, const Model& model, const Model& shown) const;
  void apply(library::Analysed& analysed, std::optional<Prediction> guess) const;

  Models heard_;
  Store store_;
  Genre genre_;
  std::unique_ptr<Guesser> guesser_;
  std::deque<Models> shown_;  ///< the earlier ones stay, since callers may hold references to them

  std::optional<std::size_t> heard_genre_;  ///< places among the models
  std::optional<std::size_t> yours_;        ///< empty while there is no such answer
  std::optional<std::size_t>
      own_yours_;                    ///< of a model of the person's that has that name, and takes its place
  std::vector<std::size_t> places_;  ///< of the person's genres among the labels of `yours_`
};

/// Whether the model only names an answer that comes from the word, and cannot hear.
bool is_from_word(const Model& model);

}  // namespace earmark::word
