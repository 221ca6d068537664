#pragma once

#include <optional>

#include "tagfile/source.hpp"

/// The pages of an Ogg file. Stored fingerprints of recordings depend on how they are read.
namespace earmark::tagfile::ogg {

/// Positions in a page's header, by RFC 3533, section 6.
constexpr Offset flags_at = 5;
constexpr Offset granule_at = 6;
constexpr Offset serial_at = 14;
constexpr Offset number_at = 18;
constexpr Offset checksum_at = 22;
constexpr Offset lacing_at = 27;

constexpr char continued_flag = 1;
constexpr char first_flag = 2;
constexpr char last_flag = 4;

constexpr Offset longest_segment = 255;
constexpr Offset most_segments = 255;
constexpr Offset longest_page = lacing_at + most_segments * (1 + longest_segment);

struct Page {
  Range whole;
  std::string header;  ///< with the lacing: the length of each segment

  std::string_view lacing() const { return std::string_view(header).substr(lacing_at); }
  std::string_view serial() const { return std::string_view(header).substr(serial_at, 4); }
  bool has_flag(char flag) const { return (header[flags_at] & flag) != 0; }
  Offset number() const { return little_endian(header, number_at, 4); }
};

/// The length of the segments that this lacing describes.
Offset length_of(std::string_view lacing);

/// Nothing unless a whole page begins there.
std::optional<Page> page_at(const Source& file, Offset at);

}  // namespace earmark::tagfile::ogg
