#include "tagfile/layout.hpp"

#include <fmt/format.h>

#include "tagfile/envelope.hpp"

namespace earmark::tagfile {
namespace {

[[noreturn]] void throw_unknown(const Source& file) {
  if (const auto start = late_mpeg_audio(file)) {
    throw Error(fmt::format("its MPEG audio begins only after {} bytes of something else", *start));
  }
  throw Error("Earmark cannot write tags to this kind of file");
}

Layout inner_layout(const Source& file, Container container, Purpose purpose) {
  using enum Container;
  if (container == unknown) throw_unknown(file);
  if (container == mpeg || container == ape) return {.body = {{0, file.size()}}};
  if (container == flac) return flac_layout(file);
  if (!leading_tags(file).empty()) throw Error("it begins with an ID3 tag, which its format does not allow");
  if (stream_start(file) > 0) throw Error("it begins with zeros, which its format does not allow");
  if (container == mp4) return mp4_layout(file, purpose);
  if (container == asf) return asf_layout(file);
  if (container == dsf) return dsf_layout(file);
  if (container == wav || container == aiff) return iff_layout(file, container);
  return ogg_layout(file, container, purpose);
}

}  // namespace

Layout layout_of(const Source& file, Purpose purpose) {
  const auto container = container_of(file);
  auto layout = inner_layout(file, container, purpose);
  layout.container = container;
  layout.signature = file.peek(stream_start(file), 4);
  add_outer_tags(layout, file);

  std::map<std::string, int> counts;
  for (auto& tag : layout.tags) {
    if (const auto count = ++counts[tag.kind]; count > 1) tag.kind += fmt::format(" #{}", count);
  }
  return layout;
}

std::string bytes_of(const Entries& entries) {
  std::string bytes;
  for (const auto& entry : entries) bytes += entry.bytes;
  return bytes;
}

std::string understated_audio(Offset excess) {
  return fmt::format("it misstates the length of its audio: {} more bytes follow, which a tag would cut off",
                     excess);
}

}  // namespace earmark::tagfile
