#pragma once

#include <optional>
#include <string>
#include <vector>

#include "earmark/track.hpp"

namespace earmark::cli {

/// A scan's table, with a column for each model of a track's kind. The header comes again where audio and
/// MIDI take turns.
class Table {
 public:
  /// With the `width` of a terminal, tracks are grouped by folder and no line is wider. A narrow terminal
  /// gets brief columns. With a width of 0, each track is one line that ends in its whole path, for other
  /// programs.
  Table(const std::vector<Model>& models, std::size_t width);

  std::string lines(const Track& track);

  /// Whether any brief cell so far has marked an unsure guess.
  bool has_question_mark() const { return has_question_mark_; }

 private:
  struct Place {
    std::size_t model;
    std::size_t width;
    bool is_brief = false;             ///< its cells have one word, and no confidence
    bool starts_line = false;          ///< the columns before it have filled the terminal
    std::optional<std::size_t> yours;  ///< the model of the person's own genre, if it shares this column
  };

  std::size_t spare_width(std::size_t name_width) const;
  void make_room();
  static std::size_t model_at(const Place& place, const Track& track);
  void choose_columns();
  void lay_out(const std::vector<std::size_t>& models);
  std::string cell(const Track& track, const Place& place) const;
  std::string row(const std::string& name, const std::vector<std::string>& cells) const;
  std::string heading_for(const Track& track);

  const std::vector<Model>& models_;
  std::size_t width_;
  std::size_t name_width_ = 0;
  std::vector<std::size_t> shown_;  ///< the models of the last header
  std::vector<Place> places_;
  bool has_question_mark_ = false;
  std::optional<std::string> group_;  ///< the folder or album of the last track
};

}  // namespace earmark::cli
