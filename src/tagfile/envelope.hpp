#pragma once

#include "tagfile/layout.hpp"

/// The tags around a stream: ID3v2 before it, and APE, ID3v2 and ID3v1 behind. Bare streams such as MP3 have
/// no others, and taggers put them around any container.
namespace earmark::tagfile {

/// A tag that nothing else in the file points to or counts.
struct OuterTag {
  Tag tag;
  Range range;
  std::string invariants;  ///< its bytes that are no entry and must stay
  /// The bytes of the changed tag. Padding, if the format has it, brings their length near `length`.
  std::function<std::string(const Tag& changed, std::optional<Offset> length)> render;
};

/// With an empty range, a tag that is not there yet. They throw if it is damaged.
OuterTag outer_id3v2(const Source& file, Range range);
OuterTag outer_ape(const Source& file, Range range);
OuterTag outer_id3v1(const Source& file, Range range);

/// The range of the APE tag that ends at `end`, by its footer. It is empty if there is none.
Range ape_before(const Source& file, Offset end);

/// Where the tags behind the stream begin, or else the end of the file.
Offset stream_end(const Source& file);

/// Adds the outer tags to the layout of a container. They must lie in its first and last range of body.
void add_outer_tags(Layout& layout, const Source& file);

}  // namespace earmark::tagfile
