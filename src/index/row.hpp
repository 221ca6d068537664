#pragma once

#include "earmark/track_index.hpp"

namespace earmark::index {

/// A track in the index, with what searching and sorting go by.
class Row {
 public:
  /// Takes the track's answers too, if it has any.
  Row(Track track, bool is_midi);

  Summary summary;

  /// Whether the two are found, sorted and grouped alike, whatever their answers.
  bool has_names_of(const Row& other) const;

  bool is_readable() const { return summary.track.status == Status::ok; }
  bool is_unsure() const;

  /// These are folded. `text` holds the others and the path, with spaces between.
  std::string_view text() const { return text_; }
  std::string_view artist() const { return text().substr(0, title_at_ - 1); }
  std::string_view title() const { return text().substr(title_at_, album_at_ - title_at_ - 1); }
  std::string_view album() const { return text().substr(album_at_, path_at_ - album_at_ - 1); }

  /// The same for the tracks of one album.
  std::size_t album_key() const { return album_key_; }

  /// Takes the answers of a row that has the same names. False if a list would show no difference.
  bool take_answers(Row other);

 private:
  std::string text_;
  std::uint32_t title_at_ = 0;
  std::uint32_t album_at_ = 0;
  std::uint32_t path_at_ = 0;
  std::size_t album_key_ = 0;
};

/// The album's tag or, with none, the name of its folder or of the file that a cue sheet divides.
std::string album_title(const Track& track);

}  // namespace earmark::index
