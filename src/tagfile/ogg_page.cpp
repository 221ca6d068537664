#include "tagfile/ogg_page.hpp"

namespace earmark::tagfile::ogg {

Offset length_of(std::string_view lacing) {
  Offset length = 0;
  for (const unsigned char segment : lacing) length += segment;
  return length;
}

std::optional<Page> page_at(const Source& file, Offset at) {
  auto header = file.peek(at, lacing_at + most_segments);
  if (std::ssize(header) < lacing_at || !header.starts_with("OggS")) return {};
  header.resize(lacing_at + big_endian(header, lacing_at - 1, 1));
  const Range whole{at, std::ssize(header) + length_of(header.substr(lacing_at))};
  if (whole.end() > file.size()) return {};
  return Page{whole, std::move(header)};
}

}  // namespace earmark::tagfile::ogg
