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

std::string bytes_of(const Entries& entries);

/// In place of a field: an entry that hides its tag from some player, so that any edit takes it out.
inline const std::string obstacle = "<obstacle>";

enum class Format {
  id3v2,
  id3v1,
  ape,
  vorbis,
  mp4,
  asf,
  info,     ///< the INFO list of a WAV file
  remarks,  ///< what Earmark never changes: WAV's bext chunk, AIFF's text chunks, QuickTime's user data
};

/// Where a tag lies, as far as that decides which players find it.
enum class Place {
  inside,        ///< where the container provides for it
  start,         ///< at the very start, or straight after another that is
  after_junk,    ///< before the stream, but after other bytes
  end,           ///< at the very end
  before_id3v1,  ///< straight before an ID3v1 tag at the very end
  buried,        ///< behind the stream, and before yet other tags
};

enum class Fate { kept, rewritten, removed };

struct Tag {
  Format format = Format::remarks;
  std::string kind;  ///< such as "id3v2.3", and unique in the file; undo journals store it
  Place place = Place::inside;
  bool present = true;      ///< else it is one that the file could be given
  int missing_parents = 0;  ///< MP4 atoms around it that come and go with it
  Entries entries;
  Fields fields;  ///< what the entries say
  /// Gives no entries for what the format cannot hold. Unset for a tag that takes no new values.
  std::function<Entries(const std::string& field, const Values&)> encode;
  Fate fate = Fate::kept;
};

struct Layout {
  Container container = Container::unknown;
  std::string signature;  ///< the first four bytes of the stream
  /// Every tag of the file. The first is the container's own, which gets every change.
  std::vector<Tag> tags;
  std::vector<Range> body;  ///< the audio and all else that no change of tags may alter
  std::string invariants;   ///< likewise, what has no fixed place: packed bytes, and where pointers lead

  /// What gives the file these tags. Padding, in formats that use it, brings the file's growth near `growth`.
  std::function<Splices(const std::vector<Tag>& tags, Offset growth)> render;

  /// Why new values must not be written, if so. What was once written can still be undone.
  std::string refusal;
  /// The same, for a write that would also have to alter bytes from `fragile_from` on.
  std::string fragile_refusal;
  Offset fragile_from = 0;
};

/// For `reading`, a layout need have only its tags, which spares a pass over the file.
enum class Purpose { reading, writing };

/// Throws if the file is of an unknown kind or damaged. The layout refers to `file`.
Layout layout_of(const Source& file, Purpose purpose = Purpose::writing);

/// These have only the tags inside the container.
Layout flac_layout(const Source& file);
Layout ogg_layout(const Source& file, Container codec, Purpose purpose);
Layout mp4_layout(const Source& file, Purpose purpose);
Layout iff_layout(const Source& file, Container container);
Layout asf_layout(const Source& file);
Layout dsf_layout(const Source& file);

/// The refusal for a file in which so many bytes of unknown meaning follow the audio.
std::string understated_audio(Offset excess);

}  // namespace earmark::tagfile
