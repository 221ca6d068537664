#include <algorithm>
#include <optional>

#include "tagfile/id3.hpp"

/// WAV and AIFF: chunks, one of which holds an ID3v2 tag. A WAV file's INFO list, if it has one, gets the
/// genre too.
namespace earmark::tagfile {
namespace {

struct Chunk {
  std::string id;
  Range content;
  Range whole;  ///< with the header, and the byte that pads an odd length
};

std::string chunk_bytes(std::string_view id, const std::string& content, Order order) {
  const auto size = std::ssize(content);
  return std::string(id) + (order == Order::big ? big_endian_bytes(size, 4) : little_endian_bytes(size, 4)) +
         content + std::string(size % 2, '\0');
}

/// The chunks that follow one another from the start of `range`, up to the first that makes no sense.
std::vector<Chunk> chunks_in(const Source& file, Range range, Order order) {
  std::vector<Chunk> chunks;
  for (auto at = range.at; at + 8 <= range.end(); at = chunks.back().whole.end()) {
    const auto header = file.read(at, 8);
    const Range content{at + 8, order == Order::big ? big_endian(header, 4, 4) : little_endian(header, 4, 4)};
    const auto id = header.substr(0, 4);
    if (content.end() > range.end() || std::ranges::any_of(id, [](char c) { return c < ' ' || c > '~'; }))
      break;
    chunks.push_back(
        {id, content, {at, std::min(8 + content.length + content.length % 2, range.end() - at)}});
  }
  return chunks;
}

Entries info_for(const std::string& field, const Values& values) {
  if (field != "GENRE") return {};
  return {{field, chunk_bytes("IGNR", joined(values) + '\0', Order::little)}};
}

}  // namespace

Layout iff_layout(const Source& file, Container container) {
  const bool wav = container == Container::wav;
  const auto order = wav ? Order::little : Order::big;
  const auto header = file.read(0, 12);
  const auto stated_end = 8 + (wav ? little_endian(header, 4, 4) : big_endian(header, 4, 4));
  const auto chunks = chunks_in(file, {12, file.size() - 12}, order);

  Layout layout;
  std::optional<Chunk> old, list;
  bool has_audio = false;
  for (const auto& chunk : chunks) {
    has_audio |= chunk.id == (wav ? "data" : "SSND") && chunk.content.length > 0;
    if (!old && (chunk.id == "id3 " || chunk.id == "ID3 ")) {
      old = chunk;
    } else if (wav && !list && chunk.id == "LIST" && file.peek(chunk.content.at, 4) == "INFO") {
      list = chunk;
    } else {
      layout.body.push_back({chunk.whole.at, 8 + chunk.content.length});
    }
  }
  // Where the audio has no true length, players would take a new chunk for more of it.
  if (!has_audio) throw Error("the file is cut short, or does not state the length of its audio");
  const auto end = chunks.back().whole.end();
  layout.body.push_back({end, file.size() - end});

  const auto old_bytes = old ? file.read(old->content.at, old->content.length) : "";
  const Id3 id3(old_bytes);
  const auto after_id3 = old_bytes.substr(std::min<std::size_t>(id3_length(old_bytes), old_bytes.size()));
  layout.tags = {id3.tag()};
  layout.frame = id3.frame() + after_id3;

  Range items;
  if (list) {
    auto& info = layout.tags.emplace_back(Tag{.kind = "info", .encode = info_for});
    items = {list->content.at + 4, 0};
    for (const auto& item : chunks_in(file, {items.at, list->content.length - 4}, order)) {
      info.entries.push_back(
          {item.id == "IGNR" ? "GENRE" : "", file.read(item.whole.at, item.whole.length), 8});
      items.length += item.whole.length;
    }
    layout.body.push_back({items.end(), list->content.end() - items.end()});
  }

  layout.render = [=, &file](const auto& tags, Offset) {
    Splices splices;
    if (list) {
      splices.push_back({items, bytes_of(tags[1].entries)});
      splices.push_back(added_to(file, {list->whole.at + 4, 4}, order, growth_of(splices)));
    }
    const auto id = old ? old->id : wav ? "id3 " : "ID3 ";
    const auto chunk = tags[0].missing > 0 ? "" : chunk_bytes(id, id3.render(tags[0]) + after_id3, order);
    splices.push_back(old ? Splice{old->whole, chunk} : Splice{{end, 0}, std::string(end % 2, '\0') + chunk});
    // Readers stop at the stated end, so it must take in the tag.
    const auto shortfall = std::max<Offset>(splices.back().old.end() - stated_end, 0);
    splices.push_back(added_to(file, {4, 4}, order, growth_of(splices) + shortfall));
    return splices;
  };
  return layout;
}

}  // namespace earmark::tagfile
