#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tagfile/container.hpp"
#include "tagfile/fields.hpp"

/// Where a file keeps its tags, byte for byte. Saving through TagLib's model of a tag drops or rewrites what
/// the model lacks, so a change is instead a few splices, and all other bytes are copied.
namespace earmark::tagfile {

/// One frame, comment, item or attribute, as it stands in the file.
struct Entry {
  std::string field;  ///< empty if it is of a sort that Earmark never writes
  std::string bytes;
  Offset value_at = 0;  ///< where in `bytes` its value begins
};

using Entries = std::vector<Entry>;

struct Tag {
  std::string kind;  ///< such as "id3v2.3"; undo journals store it
  std::function<Entries(const std::string& field, const Values&)> encode;
  Entries entries;
  int missing = 0;            ///< how many of the structures that would hold the entries are not in the file
  bool hides_others = false;  ///< whether players that find this tag ignore the file's other ones
};

struct Range {
  Offset at = 0, length = 0;
  Offset end() const { return at + length; }
};

struct Splice {
  Range old;
  std::string bytes;
  Offset growth() const { return std::ssize(bytes) - old.length; }
};

using Splices = std::vector<Splice>;

struct Layout {
  std::vector<Tag> tags;
  std::vector<Range> body;     ///< the audio and all else that no change of tags may alter
  std::string frame;           ///< likewise, what has no fixed place: packed bytes, and where pointers lead
  bool has_cue_sheet = false;  ///< one outside the tags, which divides it into several tracks

  /// What gives the file these tags. Padding, in formats that use it, brings the file's growth near `growth`.
  std::function<Splices(const std::vector<Tag>& tags, Offset growth)> render;
};

/// Throws if the file cannot be tagged safely. The layout refers to `file`.
Layout layout_of(const Source& file);

Layout mpeg_layout(const Source& file);
Layout ape_layout(const Source& file);
Layout flac_layout(const Source& file);
Layout ogg_layout(const Source& file, Container codec);
Layout mp4_layout(const Source& file);
Layout iff_layout(const Source& file, Container container);
Layout asf_layout(const Source& file);

std::string bytes_of(const Entries& entries);
Offset growth_of(const Splices& splices);

enum class Order { big, little };

/// Adds `amount` to a size or a count in the file.
Splice added_to(const Source& file, Range number, Order order, Offset amount);

}  // namespace earmark::tagfile
