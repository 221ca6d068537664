#pragma once

#include <filesystem>
#include <string>

#include "tagfile/fields.hpp"
#include "tagfile/source.hpp"

namespace earmark::tagfile {

/// A file's tags as UTF-8 text. Where it has several kinds of tag, a field comes from the best that has it.
struct Tags {
  std::string artist, album_artist, album;
  bool compilation = false;
  Fields fields;  ///< every field of text

  /// The values of a field such as "GENRE", split at semicolons.
  Values values(std::string_view field) const;
  /// The same, less those that Earmark wrote: what may serve as truth.
  Values given_values(std::string_view field) const;
};

Tags tags_with(Fields fields);

/// Empty for a file with no tags or of an unknown kind. Throws SystemError, with no name, if it cannot be
/// opened.
Tags read(const std::filesystem::path& path);
Tags read(const Source& file);

}  // namespace earmark::tagfile
