#include "tagfile/layout.hpp"

namespace earmark::tagfile {

Layout layout_of(const Source& file) {
  using enum Container;
  const auto container = container_of(file);
  if (container == unknown) throw Error("Earmark cannot write tags to this kind of file");
  if (container == mpeg) return mpeg_layout(file);
  if (container == ape) return ape_layout(file);
  if (container == flac) return flac_layout(file);
  if (stream_start(file) > 0) throw Error("it begins with an ID3 tag, which its format does not allow");
  if (container == mp4) return mp4_layout(file);
  if (container == asf) return asf_layout(file);
  if (container == wav || container == aiff) return iff_layout(file, container);
  return ogg_layout(file, container);
}

std::string bytes_of(const Entries& entries) {
  std::string bytes;
  for (const auto& entry : entries) bytes += entry.bytes;
  return bytes;
}

Offset growth_of(const Splices& splices) {
  Offset growth = 0;
  for (const auto& splice : splices) growth += splice.growth();
  return growth;
}

Splice added_to(const Source& file, Range number, Order order, Offset amount) {
  const auto old = file.read(number.at, number.length);
  const auto width = static_cast<int>(number.length);
  return {number, order == Order::big ? big_endian_bytes(big_endian(old, 0, width) + amount, width)
                                      : little_endian_bytes(little_endian(old, 0, width) + amount, width)};
}

}  // namespace earmark::tagfile
