#include <algorithm>
#include <optional>

#include "base/encoding.hpp"
#include "tagfile/encoding.hpp"
#include "tagfile/envelope.hpp"
#include "tagfile/id3.hpp"
#include "tagfile/players.hpp"

/// WAV and AIFF: chunks, one of which holds an ID3v2 tag. A WAV file may have an INFO list too.
namespace earmark::tagfile {
namespace {

constexpr Offset chunk_header_length = 8;
constexpr Offset first_chunk_at = 12;
constexpr Range form_size{4, 4};
/// So many zeros after the audio are padding, and not silence that its length leaves out.
constexpr Offset longest_padding = 4096;

struct Name {
  std::string_view id;
  std::string_view field;
};

/// The fields are as TagLib 2 names them. A field is written with the first id that it has here.
constexpr Name info_names[] = {{"IGNR", "GENRE"},
                               {"INAM", "TITLE"},
                               {"IART", "ARTIST"},
                               {"IPRD", "ALBUM"},
                               {"ICRD", "DATE"},
                               {"ICMT", "COMMENT"},
                               {"ITRK", "TRACKNUMBER"},
                               {"IPRT", "TRACKNUMBER"},
                               {"IENG", "ARRANGER"},
                               {"IBPM", "BPM"},
                               {"IBSU", "ARTISTWEBPAGE"},
                               {"IMUS", "COMPOSER"},
                               {"ICOP", "COPYRIGHT"},
                               {"ITCH", "ENCODEDBY"},
                               {"ISFT", "ENCODING"},
                               {"IDIT", "ENCODINGTIME"},
                               {"ISRC", "ISRC"},
                               {"IPUB", "LABEL"},
                               {"ILNG", "LANGUAGE"},
                               {"IWRI", "LYRICIST"},
                               {"IMED", "MEDIA"},
                               {"ISTR", "PERFORMER"},
                               {"ICNT", "RELEASECOUNTRY"},
                               {"IEDT", "REMIXER"},
                               // Lower case marks an id as unregistered. FFmpeg shows an item under its id.
                               {"mood", "MOOD"},
                               {"disc", "DISCNUMBER"}};

constexpr Name aiff_texts[] = {
    {"NAME", "TITLE"}, {"AUTH", "ARTIST"}, {"ANNO", "COMMENT"}, {"(c) ", "COPYRIGHT"}};

std::string field_of(std::string_view id, std::span<const Name> names) {
  const auto found = std::ranges::find(names, id, &Name::id);
  return found == names.end() ? "" : std::string(found->field);
}

struct Chunk {
  std::string id;
  Range content;
  Range whole;  ///< with the header, and the byte that pads an odd length
};

std::string chunk_bytes(std::string_view id, const std::string& content, Order order) {
  const auto size = std::ssize(content);
  return std::string(id) + number_bytes(size, 4, order) + content + std::string(size % 2, '\0');
}

/// The chunks that follow one another from the start of `range`, up to the first that makes no sense.
std::vector<Chunk> chunks_in(const Source& file, Range range, Order order) {
  const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
  std::vector<Chunk> chunks;
  for (auto at = range.at; at + chunk_header_length <= range.end(); at = chunks.back().whole.end()) {
    const auto header = file.read(at, chunk_header_length);
    const auto id = header.substr(0, 4);
    const Range content{at + chunk_header_length, number_in(header, 4, 4, order)};
    if (content.end() > range.end() || !std::ranges::all_of(id, is_printable)) break;
    const auto end = std::min(content.end() + content.length % 2, range.end());
    chunks.push_back({.id = id, .content = content, .whole = from_to(at, end)});
  }
  return chunks;
}

Entries info_for(const std::string& field, const Values& values) {
  const auto* name = std::ranges::find(info_names, field, &Name::field);
  if (name == std::end(info_names)) return {};
  return {{field, chunk_bytes(name->id, joined(values) + '\0', Order::little)}};
}

/// The list's texts are converted in one call, which tells their encoding best.
Fields fields_in(const Entries& items) {
  std::string texts;
  for (const auto& item : items) {
    const auto value = std::string_view(item.bytes).substr(item.value_at, little_endian(item.bytes, 4, 4));
    texts.append(before_nul(value)).push_back('\1');
  }
  texts = to_utf8(texts);
  Fields fields;
  std::string_view rest = texts;
  for (const auto& item : items) {
    const auto end = std::min(rest.find('\1'), rest.size());
    if (!item.field.empty() && !fields.contains(item.field))
      add_text(fields, item.field, std::string(rest.substr(0, end)));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return fields;
}

/// A chunk that holds a tag. One that is not there yet has an empty range at the end of the others.
struct Holder {
  Chunk chunk;
  std::optional<Id3> id3;  ///< else it is an INFO list
  std::string rest;        ///< what follows the tag in the chunk

  std::string render(const Tag& tag, Order order) const {
    if (tag.fate == Fate::removed) return "";
    return chunk_bytes(chunk.id, (id3 ? id3->render(tag) : "INFO" + bytes_of(tag.entries)) + rest, order);
  }
};

/// One pass over the chunks.
struct Survey {
  const Source& file;
  Layout layout;
  std::vector<Holder> holders;  ///< one for each of the layout's tags

  void add_id3(const Chunk& chunk) {
    const auto bytes = file.read(chunk.content.at, chunk.content.length);
    const auto length = std::min<std::size_t>(id3_length(bytes), bytes.size());
    auto& holder =
        holders.emplace_back(Holder{.chunk = chunk, .id3 = Id3(bytes), .rest = bytes.substr(length)});
    layout.tags.push_back(holder.id3->take_tag());
    layout.invariants += holder.id3->invariants() + holder.rest;
  }

  void add_info(const Chunk& chunk) {
    Tag tag{.format = Format::info, .kind = "info", .present = chunk.whole.length > 0, .encode = info_for};
    Holder holder{.chunk = chunk};
    if (tag.present) {
      auto end = chunk.content.at + 4;
      for (const auto& item : chunks_in(file, from_to(end, chunk.content.end()), Order::little)) {
        tag.entries.push_back({.field = field_of(item.id, info_names),
                               .bytes = file.read(item.whole.at, item.whole.length),
                               .value_at = chunk_header_length});
        end = item.whole.end();
      }
      holder.rest = file.read(end, chunk.content.end() - end);
      tag.fields = fields_in(tag.entries);
    }
    layout.invariants += holder.rest;
    layout.tags.push_back(std::move(tag));
    holders.push_back(std::move(holder));
  }
};

/// The chunks of text that are no tag of ours, but decide which tag players show.
Tag remarks_in(const Source& file, std::span<const Chunk> chunks, Container container) {
  constexpr Offset description_length = 256;
  Tag tag{.format = Format::remarks, .kind = container == Container::wav ? "bext" : "aiff text"};
  for (const auto& chunk : chunks) {
    auto field = container == Container::aiff ? field_of(chunk.id, aiff_texts) : "";
    auto length = chunk.content.length;
    if (container == Container::wav && chunk.id == "bext") {
      field = "DESCRIPTION";
      length = std::min(length, description_length);
    }
    if (field.empty()) continue;
    tag.entries.push_back({.bytes = chunk.id});
    add_text(tag.fields, field, to_utf8(before_nul(file.read(chunk.content.at, length))));
  }
  return tag;
}

/// An INFO list that only names the encoder hides the ID3 tag from FFmpeg, and with a genre it would hide it
/// from MPD too. If the list cannot take copies of what MPD shows, the encoder's name moves to the ID3 tag
/// instead.
void mark_obstacle(std::vector<Tag>& tags) {
  if (tags.back().format != Format::info || tags.back().entries.size() != 1) return;
  auto& item = tags.back().entries[0];
  const auto would_be_lost = [](const auto& field) {
    return knows(Player::mpd_0_24, field.first) && info_for(field.first, field.second).empty();
  };
  if (item.field == "ENCODING" && std::ranges::any_of(tags[0].fields, would_be_lost)) item.field = obstacle;
}

/// Whether what follows the last chunk may be audio that the stated length leaves out.
bool may_be_audio(const Source& file, Range rest) {
  if (rest.length <= chunk_header_length || file.peek(rest.at, 3) == "ID3") return false;
  return rest.length > longest_padding ||
         file.read(rest.at, rest.length).find_first_not_of('\0') != std::string::npos;
}

}  // namespace

Layout iff_layout(const Source& file, Container container) {
  const bool wav = container == Container::wav;
  const auto order = wav ? Order::little : Order::big;
  const auto stated_end = form_size.end() + number_in(file.read(form_size.at, 4), 0, 4, order);
  // An ID3v1 tag behind the chunks can look like one more.
  const auto outer_tags_at = stream_end(file);
  const auto limit = stated_end <= outer_tags_at + 1 ? outer_tags_at : file.size();
  const auto chunks = chunks_in(file, from_to(first_chunk_at, limit), order);
  if (chunks.empty()) throw_damaged();
  const auto end = chunks.back().whole.end();
  const Range at_end{end, 0};

  const auto is_id3 = [](const Chunk& chunk) { return chunk.id == "id3 " || chunk.id == "ID3 "; };
  const auto is_info = [&](const Chunk& chunk) {
    return wav && chunk.id == "LIST" && chunk.content.length >= 4 && file.read(chunk.content.at, 4) == "INFO";
  };
  const auto is_audio = [&](const Chunk& chunk) {
    return chunk.id == (wav ? "data" : "SSND") && chunk.content.length > 0;
  };

  Survey survey{.file = file};
  for (const auto& chunk : chunks) {
    if (is_id3(chunk)) survey.add_id3(chunk);
  }
  if (survey.holders.empty())
    survey.add_id3({.id = wav ? "id3 " : "ID3 ", .content = at_end, .whole = at_end});
  for (const auto& chunk : chunks) {
    if (is_info(chunk)) survey.add_info(chunk);
  }
  if (wav && std::ranges::none_of(chunks, is_info))
    survey.add_info({.id = "LIST", .content = at_end, .whole = at_end});

  auto layout = std::move(survey.layout);
  if (auto remarks = remarks_in(file, chunks, container); !remarks.entries.empty())
    layout.tags.push_back(std::move(remarks));
  mark_obstacle(layout.tags);
  for (const auto& chunk : chunks) {
    if (!is_id3(chunk) && !is_info(chunk))
      layout.body.push_back(from_to(chunk.whole.at, chunk.content.end()));
  }
  layout.body.push_back(from_to(end, file.size()));

  // Where the audio has no true length, a new chunk would be taken for more of it, or would cut it off.
  const auto rest = from_to(end, std::max(end, outer_tags_at));
  if (std::ranges::none_of(chunks, is_audio)) {
    layout.refusal = "the file is cut short, or does not state the length of its audio";
  } else if (is_audio(chunks.back()) && may_be_audio(file, rest)) {
    layout.refusal = understated_audio(rest.length);
  }

  layout.render = [=, &file, holders = std::move(survey.holders)](const auto& tags, Offset) {
    Splices splices;
    bool is_padded = end % 2 == 0;  // the last chunk
    Offset last = 0;
    for (std::size_t i = 0; i < holders.size(); ++i) {
      if (tags[i].fate == Fate::kept) continue;
      const auto whole = holders[i].chunk.whole;
      splices.push_back({whole, holders[i].render(tags[i], order)});
      if (whole.length > 0 && whole.end() == end) is_padded = true;
      last = std::max(last, whole.end());
    }
    if (!is_padded && last == end) splices.insert(splices.begin(), Splice{at_end, std::string(1, '\0')});
    // Readers stop at the stated end, so it must take in the tags.
    const auto shortfall = std::max<Offset>(last - stated_end, 0);
    splices.push_back(added_to(file, form_size, order, growth_of(splices) + shortfall));
    return splices;
  };
  return layout;
}

}  // namespace earmark::tagfile
