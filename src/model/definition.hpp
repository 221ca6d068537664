#pragma once

#include <string>
#include <vector>

#include "earmark/model.hpp"
#include "learn/scorer.hpp"

namespace earmark::model {

/// What holds one label back, whatever the model hears. collection/agreement.hpp applies it. Each range is
/// its least and its most, or empty.
struct Limit {
  bool named = true;                ///< false for a score alone, which ranks tracks and is never sure
  float ranked_from = 0;            ///< for such a label, the score from which a filter takes a track
  std::vector<std::string> genres;  ///< those that it goes with; empty for any
  std::vector<float> tempo;         ///< its usual range, in BPM
  std::vector<float> energy;        ///< where it may be named
  std::vector<float> valence;

  void fields(auto&& field) {
    field("named", named);
    field("ranked_from", ranked_from);
    field("genres", genres);
    field("tempo", tempo);
    field("energy", energy);
    field("valence", valence);
  }
};

/// All that a model file holds. docs/formats.md describes the file.
struct Definition {
  std::string about;  ///< how it was made, and its terms
  std::string features;
  Index features_version = 0;
  std::vector<std::string> labels;
  Indices families;           ///< for each label, the label that heads its family; empty if there are none
  bool exclusive = true;      ///< whether a track has one label, so that the scores sum to 1
  float threshold = 0.5;      ///< the probability from which it is sure
  std::vector<Limit> limits;  ///< for each label, or empty; only for a model that is not exclusive

  /// Whether the scorer has one more output than there are labels, for "none of them". The scores of the
  /// labels then fall short of 1 by its probability.
  bool has_none = false;

  std::string number;  ///< for a model that gives a number and no labels: its key in JSON, such as "value"
  Index digits = 0;    ///< of that number, worth showing after the point

  /// If above 0, its rows go on with the musicnn features of this version, which tell it the kind of music.
  Index context_version = 0;

  /// For a number that is picked from among those that a row proposes, as a tempo is.
  struct Candidates {
    Index count = 0;        ///< a row starts with this many parts
    Index columns = 0;      ///< of each part; the first is its number, or 0 if it is unused
    learn::Scorer summary;  ///< of the whole row. The scorer takes one part and this, and gives its log odds.
    float least_chance = 0;  ///< that any of them is right, below which there is no number

    void fields(auto&& field) {
      field("count", count);
      field("columns", columns);
      field("summary", summary);
      field("least_chance", least_chance);
    }
  } candidates;

  learn::Scorer scorer;      ///< gives calibrated log odds, or the number
  learn::Scorer gate;        ///< optional: a track is familiar if any of its scores is above 0
  learn::Scorer genre_gate;  ///< optional: a second gate, which a track must pass too

  void fields(auto&& field) {
    field("about", about);
    field("features", features);
    field("features_version", features_version);
    field("labels", labels);
    field("families", families);
    field("exclusive", exclusive);
    field("threshold", threshold);
    field("limits", limits);
    field("has_none", has_none);
    field("number", number);
    field("digits", digits);
    field("context_version", context_version);
    field("candidates", candidates);
    field("scorer", scorer);
    field("gate", gate);
    field("genre_gate", genre_gate);
  }
};

/// A prediction for each example of the table.
std::vector<Prediction> predict(const Definition& model, const learn::Table& table);

/// For each example of the table, whether the model's gates let it through.
std::vector<bool> pass_gates(const Definition& model, const learn::Table& table);

/// From a track's probabilities to its labels. Scans and evaluations share this one decision.
Prediction decide(const Definition& model, const Vector& scores, bool familiar);

/// False for a label that is a score alone.
bool can_name(const Definition& model, std::string_view label);

/// Whether the label is a score alone, and this score is high enough for a filter.
bool ranks_high(const Definition& model, std::size_t label, float score);

/// The label that heads this one's family, which may be itself.
Index family_of(const Definition& model, Index label);

}  // namespace earmark::model
