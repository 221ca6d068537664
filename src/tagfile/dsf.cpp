#include "tagfile/envelope.hpp"

/// DSF: a header, a format chunk, the audio, and an ID3v2 tag that the header points to.
namespace earmark::tagfile {
namespace {

constexpr Range file_size{12, 8};
constexpr Range tag_pointer{20, 8};  // 0 if there is no tag
constexpr Offset header_length = 28;

/// A chunk's size follows its name, and counts both.
Offset chunk_end(const Source& file, Offset at, std::string_view name) {
  const auto header = file.read(at, 12);
  const auto end = at + little_endian(header, 4, 8);
  if (!header.starts_with(name) || end < at + std::ssize(header) || end > file.size()) throw_damaged();
  return end;
}

}  // namespace

Layout dsf_layout(const Source& file) {
  const auto audio_end = chunk_end(file, chunk_end(file, header_length, "fmt "), "data");
  const auto pointer = little_endian(file.read(tag_pointer.at, tag_pointer.length), 0, 8);
  Range place{audio_end, 0};
  if (pointer != 0) {
    place = {pointer, id3_length(file.peek(pointer, 10))};
    if (pointer < audio_end || place.length == 0) throw Error("its header points to a tag that is not there");
  }
  auto id3 = outer_id3v2(file, place);

  Layout layout{
      .tags = {std::move(id3.tag)},
      .body = {{0, file_size.at}, from_to(header_length, place.at), from_to(place.end(), file.size())},
      .invariants = id3.invariants};
  if (pointer == 0 && stream_end(file) > audio_end)
    layout.refusal = understated_audio(stream_end(file) - audio_end);
  layout.render = [place, render = id3.render, &file](const std::vector<Tag>& tags, Offset) {
    const bool removed = tags[0].fate == Fate::removed;
    const Splice tag{place, removed ? "" : render(tags[0], std::nullopt)};
    return Splices{tag, added_to(file, file_size, Order::little, tag.growth()),
                   Splice{tag_pointer, little_endian_bytes(removed ? 0 : place.at, 8)}};
  };
  return layout;
}

}  // namespace earmark::tagfile
