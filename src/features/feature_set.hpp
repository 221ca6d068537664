#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "audio/sound.hpp"
#include "features/analysis.hpp"
#include "midi/parse.hpp"

namespace earmark::features {

class Ear;

enum class Medium : std::uint8_t { audio, midi };

/// A named way to turn a file into rows of numbers.
struct FeatureSet {
  using Hear = Analysis (*)(audio::Sound& sound, bool whole);
  using MakeEar = std::unique_ptr<Ear> (*)();
  using Read = Analysis (*)(const midi::Piece& piece);

  std::string_view name;
  int version;  ///< raised whenever the values change, so that libraries and models never mix two meanings
  int columns;
  std::string (*column_name)(int column);
  std::variant<Hear, MakeEar, Read> extract;
  bool has_whole = false;  ///< whether `whole` changes its values

  Medium medium() const { return std::holds_alternative<Read>(extract) ? Medium::midi : Medium::audio; }
};

/// Throws an Error that lists the names if there is no such set.
const FeatureSet& feature_set(std::string_view name);

/// The set that does best on a kind of file.
const FeatureSet& usual_set(Medium medium);

}  // namespace earmark::features
