#pragma once

#include <optional>

#include "tagfile/layout.hpp"

namespace earmark::tagfile {

/// An ID3v2.2, v2.3 or v2.4 tag, taken apart.
class Id3 {
 public:
  /// With no bytes, a missing v2.3 tag: the version that most players read.
  explicit Id3(std::string_view bytes);

  /// Throws if the tag's header does not give its size as the format requires.
  static void check_size(std::string_view header);

  Tag take_tag() { return std::move(tag_); }
  /// What is neither a frame, a size nor padding.
  std::string invariants() const { return header_ + junk_; }
  /// Without `length`, the padding stays as it is.
  std::string render(const Tag& tag, std::optional<Offset> length = {}) const;

 private:
  int version() const { return header_[3]; }
  bool has_flag(int flag) const { return (header_[5] & flag) != 0; }
  void parse(std::string_view bytes);
  std::string extended_header(std::string header, const std::string& frames) const;

  Tag tag_;
  std::string header_;    ///< up to the size
  std::string extended_;  ///< the extended header of v2.4
  std::string junk_;      ///< what follows the last frame that makes sense
  Offset padding_ = 0;
};

}  // namespace earmark::tagfile
