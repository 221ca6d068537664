#include "tagfile/id3.hpp"

#include <fmt/format.h>
#include <id3v2header.h>
#include <id3v2synchdata.h>
#include <id3v2tag.h>

#include <algorithm>

#include "tagfile/encoding.hpp"
#include "tagfile/envelope.hpp"
#include "tagfile/taglib.hpp"
#include "tagfile/tempo_key.hpp"

extern "C" {
#include <libavutil/crc.h>
}

namespace earmark::tagfile {
namespace {

using namespace std::string_literals;

constexpr Offset tag_header_length = 10;
constexpr int flags_at = 5;
constexpr int size_at = 6;
constexpr int unsynchronised_flag = 0x80;
constexpr int extended_flag = 0x40;
constexpr int footer_flag = 0x10;

/// In the last byte of a v2.4 frame's header.
constexpr int frame_unsynchronised_flag = 2;
constexpr int frame_length_flag = 1;

int id_width(int version) { return version == 2 ? 3 : 4; }
int header_length(int version) { return version == 2 ? 6 : 10; }
int size_bits(int version) { return version == 4 ? 7 : 8; }
Naming naming(int version) { return version == 2 ? &NativeNames::id3v22 : &NativeNames::id3; }
std::string_view free_form_id(int version) { return version == 2 ? "TXX" : "TXXX"; }
/// The grouping to FFmpeg and MPD, but the name of a work to iTunes and TagLib.
std::string_view content_group_id(int version) { return version == 2 ? "TT1" : "TIT1"; }

std::string resynchronised(std::string_view bytes) {
  const auto plain = TagLib::ID3v2::SynchData::decode(byte_vector(bytes));
  return {plain.begin(), plain.end()};
}

std::string unsynchronised(std::string_view bytes) {
  std::string out;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    out += bytes[i];
    const unsigned char next = i + 1 < bytes.size() ? bytes[i + 1] : 0;
    if (bytes[i] == '\xff' && (next == 0 || next >= 0xe0)) out += '\0';
  }
  return out;
}

bool starts_frame(std::string_view bytes, int version) {
  const auto is_id = [](char c) { return (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'); };
  // Some taggers pad a v2.2 name to four bytes.
  return std::ssize(bytes) >= header_length(version) && std::ranges::all_of(bytes.substr(0, 3), is_id) &&
         (version == 2 || is_id(bytes[3]) || bytes[3] == '\0' || bytes[3] == ' ');
}

/// The length of the frame that `bytes` begin with, or 0.
Offset frame_length(std::string_view bytes, int version) {
  if (!starts_frame(bytes, version)) return 0;
  const auto length = [&](int bits) {
    return header_length(version) + big_endian(bytes, id_width(version), id_width(version), bits);
  };
  const auto is_boundary = [&](Offset at) {
    return at <= std::ssize(bytes) && (starts_frame(bytes.substr(at), version) ||
                                       bytes.find_first_not_of('\0', at) == std::string_view::npos);
  };
  const auto proper = length(size_bits(version));
  if (!is_boundary(proper) && is_boundary(length(8))) return length(8);  // v2.4 as old iTunes wrote it
  return proper <= std::ssize(bytes) ? proper : 0;
}

std::string frame_bytes(std::string_view id, std::string_view body, int version) {
  auto header = std::string(id) + big_endian_bytes(std::ssize(body), id_width(version), size_bits(version));
  header.resize(header_length(version));
  return header.append(body);
}

std::string body_of(std::string_view frame, int version) {
  std::string body(frame.substr(header_length(version)));
  if (version < 4) return body;
  const auto flags = frame[header_length(version) - 1];
  if ((flags & frame_unsynchronised_flag) != 0) body = resynchronised(body);
  if ((flags & frame_length_flag) != 0) body.erase(0, 4);
  return body;
}

bool names_encoding(char byte) { return static_cast<unsigned char>(byte) <= Encoding::UTF8; }

std::string terminator_of(Encoding encoding) {
  return encoding == Encoding::UTF16 || encoding == Encoding::UTF16BE ? "\0\0"s : "\0"s;
}

Entry entry_of(std::string_view frame, int version) {
  const auto id = frame.substr(0, id_width(version));
  const bool comment = id == native_name("COMMENT", naming(version));
  Entry entry{.bytes = std::string(frame), .value_at = header_length(version)};
  if (!comment && id != free_form_id(version)) {
    if (auto field = field_named(id, naming(version)); field != id) entry.field = std::move(field);
    return entry;
  }
  const auto body = body_of(frame, version);
  const std::size_t start = comment ? 4 : 1;  // past the encoding and the language
  if (body.size() <= start || !names_encoding(body[0])) return entry;

  const auto encoding = static_cast<Encoding>(body[0]);
  const auto terminator = terminator_of(encoding);
  auto end = start;
  while (end < body.size() && body.compare(end, terminator.size(), terminator) != 0) end += terminator.size();
  const auto description = decoded(body.substr(start, end - start), encoding);
  if (!comment) entry.field = field_named(description);
  if (comment && description.empty()) entry.field = "COMMENT";
  entry.value_at += static_cast<Offset>(std::min(end, body.size()));
  return entry;
}

std::vector<std::string_view> ids_for(const std::string& field, const Values& values, int version,
                                      bool has_work) {
  const auto id = native_name(field, naming(version), free_form_id(version));
  // v2.3 has no frame for a mood. Most programs use a free-form one, but MPD reads only that of v2.4.
  if (field == "MOOD" && version == 3) return {free_form_id(version), id};
  if (field == "GROUPING" && !has_work) return {id, content_group_id(version)};
  constexpr std::size_t year_length = 4;
  if (field == "DATE") {  // its frames are not for free text
    const auto date = joined(values);
    if (date.find_first_not_of("0123456789-") != std::string::npos) return {free_form_id(version)};
    if (version == 3 && date.size() == year_length) return {"TYER"};
  }
  return {id};
}

/// Of a free-form frame. Readers of Mixed In Key's frame go by its letter case.
std::string description_of(const std::string& field) { return field == energy_field ? "EnergyLevel" : field; }

Entries frames_for(const std::string& field, const Values& values, int version, bool has_work) {
  const bool is_prose = field == "COMMENT" || field == "LYRICS";  // one text, in a language
  const auto text = joined(values, version == 4 && !is_prose ? "\0"s : "; ");
  auto encoding = Encoding::UTF8;
  if (version < 4)
    encoding = TagLib::String(field + text, Encoding::UTF8).isLatin1() ? Encoding::Latin1 : Encoding::UTF16;
  Entries entries;
  for (const auto id : ids_for(field, values, version, has_work)) {
    std::string body(1, static_cast<char>(encoding));
    if (id == free_form_id(version))
      body += encoded(description_of(field), encoding) + terminator_of(encoding);
    if (is_prose) body += "eng" + encoded("", encoding) + terminator_of(encoding);
    body += version == 4 ? text : encoded(text, encoding);
    entries.push_back({field, frame_bytes(id, body, version)});
  }
  return entries;
}

/// Opens TagLib's parser to frames that are in memory.
class Frames : public TagLib::ID3v2::Tag {
 public:
  Frames(const std::string& tag_header, const std::string& frames) {
    silence_taglib();
    header()->setData(byte_vector(tag_header));
    parse(byte_vector(frames + std::string(2 * tag_header_length, '\0')));
  }
};

/// TagLib stops at an odd frame where other players read on, so it gets only the frames of text, with sound
/// headers.
Fields fields_in(const Entries& entries, std::string header) {
  const int version = header[3];
  header[flags_at] = static_cast<char>(version == 4 ? header[flags_at] & unsynchronised_flag : 0);
  std::string frames;
  bool has_grouping = false;
  for (const auto& entry : entries) {
    auto id = std::string_view(entry.bytes).substr(0, id_width(version));
    const bool is_text =
        id.find_first_of("TWU") == 0 || id.starts_with("COM") || id.starts_with("MV") || !entry.field.empty();
    if (entry.field == obstacle || !is_text || id.ends_with(' ') ||
        std::ssize(entry.bytes) == header_length(version))
      continue;
    if (entry.field == "GROUPING" && id != free_form_id(version)) {
      if (std::exchange(has_grouping, true)) continue;
      id = native_name(entry.field, naming(version));
    }
    const auto size = std::ssize(entry.bytes) - header_length(version);
    frames.append(id).append(big_endian_bytes(size, id_width(version), size_bits(version)));
    frames.append(entry.bytes, 2 * static_cast<std::size_t>(id_width(version)));
  }
  if (frames.empty()) return {};
  return fields_of(Frames(header + big_endian_bytes(std::ssize(frames), 4, 7), frames));
}

/// Decides what each content group frame holds. It is the grouping if it repeats that, or what Earmark noted
/// as its own. Gives whether any is the name of a work, which must stay.
bool sort_content_groups(Entries& entries, const std::string& header) {
  const auto id = content_group_id(header[3]);
  for (auto& entry : entries) {
    if (entry.field == obstacle || !entry.bytes.starts_with(id)) continue;
    const auto others = fields_in(entries, header);
    const auto values = values_of(fields_in({{"GROUPING", entry.bytes}}, header), "GROUPING");
    const auto noted = values_of(others, provenance_of("GROUPING"));
    const bool is_noted = std::ranges::find_first_of(values, noted) != values.end();
    if (!values.empty() && !is_noted && values != values_of(others, "GROUPING")) return true;
    entry.field = "GROUPING";
  }
  return false;
}

}  // namespace

Id3::Id3(std::string_view bytes) : header_(bytes.empty() ? "ID3\3\0\0"s : slice(bytes, 0, size_at)) {
  if (!header_.starts_with("ID3")) throw_damaged();
  if (version() < 2 || version() > 4 || (version() == 2 && has_flag(extended_flag))) {
    throw Error("its ID3 tag is of an unknown version");
  }
  tag_ = {.format = Format::id3v2, .kind = fmt::format("id3v2.{}", version()), .present = !bytes.empty()};
  if (tag_.present) parse(bytes);
  const bool has_work = sort_content_groups(tag_.entries, header_);
  tag_.fields = fields_in(tag_.entries, header_);
  tag_.encode = [version = version(), has_work](const std::string& field, const Values& values) {
    return frames_for(field, values, version, has_work);
  };
}

void Id3::check_size(std::string_view header) {
  const auto has_high_bit = [](unsigned char byte) { return byte >= 0x80; };
  if (std::ranges::any_of(slice(header, size_at, 4), has_high_bit)) {
    throw Error("the size of its ID3 tag is not synchsafe, so players disagree on where the tag ends");
  }
}

void Id3::parse(std::string_view bytes) {
  check_size(bytes);
  std::string body(slice(bytes, tag_header_length, big_endian(bytes, size_at, 4, 7)));
  if (version() < 4 && has_flag(unsynchronised_flag)) body = resynchronised(body);
  std::string_view rest = body;
  if (has_flag(extended_flag) && !starts_frame(rest, version())) {
    const auto extended =
        slice(rest, 0, version() == 3 ? 4 + big_endian(rest, 0, 4) : big_endian(rest, 0, 4, 7));
    rest.remove_prefix(extended.size());
    if (version() ==
        3) {  // TagLib reads no frame after this. It holds only a checksum and the padding's length.
      tag_.entries.push_back({obstacle, std::string(extended)});
      header_[flags_at] &= ~extended_flag;
    } else {
      extended_ = extended;
    }
  }
  while (const auto length = frame_length(rest, version())) {
    tag_.entries.push_back(entry_of(rest.substr(0, length), version()));
    rest.remove_prefix(length);
  }
  junk_ = rest.substr(0, rest.find_last_not_of('\0') + 1);
  padding_ = std::ssize(rest) - std::ssize(junk_);
}

/// With its checksum, if it has one, brought up to date.
std::string Id3::extended_header(std::string header, const std::string& frames) const {
  const auto checksum = [](const std::string& bytes) -> Offset {
    return ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), ~0U,
                   reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  };
  // By section 3.2 of each version.
  if (version() == 3 && header.size() >= 14 && (header[4] & 0x80) != 0) {
    header.replace(10, 4, big_endian_bytes(checksum(frames), 4));
  }
  if (version() == 4 && header.size() >= 12 && (header[5] & 0x20) != 0) {
    const bool is_update = (header[5] & 0x40) != 0;
    header.replace(is_update ? 8 : 7, 5,
                   big_endian_bytes(checksum(frames + std::string(padding_, '\0')), 5, 7));
  }
  return header;
}

std::string Id3::render(const Tag& tag, std::optional<Offset> length) const {
  auto header = header_;
  auto extended = extended_;
  std::string frames;
  for (const auto& entry : tag.entries) {
    if (entry.field == obstacle) {
      extended = entry.bytes;
      header[flags_at] |= extended_flag;
    } else {
      frames += entry.bytes;
    }
  }
  frames += junk_;
  auto body = extended_header(extended, frames) + frames;
  if (version() < 4 && has_flag(unsynchronised_flag)) body = unsynchronised(body);

  // Zeros after junk may belong to it, an extended header may count them, and a footer forbids them.
  const bool has_footer = version() == 4 && has_flag(footer_flag);
  const bool is_elastic = length && junk_.empty() && extended_.empty() && !has_footer;
  body.append(is_elastic ? std::max<Offset>(*length - tag_header_length - std::ssize(body), 0) : padding_,
              '\0');
  header += big_endian_bytes(std::ssize(body), 4, 7);
  return header + body + (has_footer ? "3DI" + header.substr(3) : "");
}

OuterTag outer_id3v2(const Source& file, Range range) {
  if (range.length > 0) Id3::check_size(file.read(range.at, tag_header_length));
  Id3 id3(file.read(range.at, range.length));
  OuterTag outer{.tag = id3.take_tag(), .range = range, .invariants = id3.invariants()};
  outer.render = [id3](const Tag& tag, std::optional<Offset> length) { return id3.render(tag, length); };
  return outer;
}

}  // namespace earmark::tagfile
