#include "tagfile/id3.hpp"

#include <fmt/format.h>
#include <id3v2synchdata.h>

#include <algorithm>

#include "tagfile/encoding.hpp"

extern "C" {
#include <libavutil/crc.h>
}

namespace earmark::tagfile {
namespace {

using namespace std::string_literals;

constexpr int unsynchronised_flag = 0x80, extended_flag = 0x40, footer_flag = 0x10;

int id_width(int version) { return version == 2 ? 3 : 4; }
int header_length(int version) { return version == 2 ? 6 : 10; }
int size_bits(int version) { return version == 4 ? 7 : 8; }
Naming naming(int version) { return version == 2 ? &NativeNames::id3v22 : &NativeNames::id3; }
std::string_view free_form_id(int version) { return version == 2 ? "TXX" : "TXXX"; }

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

Entry entry_of(std::string_view frame, int version) {
  const auto id = frame.substr(0, id_width(version));
  const bool comment = id.starts_with("COM") && field_named(id, naming(version)) == "COMMENT";
  Entry entry{.bytes = std::string(frame), .value_at = header_length(version)};
  if (!comment && id != free_form_id(version)) {
    if (auto field = field_named(id, naming(version)); field != id) entry.field = std::move(field);
    return entry;
  }
  std::string body(frame.substr(entry.value_at));
  if (version == 4 && (frame[9] & 2) != 0) body = resynchronised(body);
  if (version == 4 && (frame[9] & 1) != 0) body.erase(0, 4);  // a length
  const std::size_t start = comment ? 4 : 1;                  // past the encoding and the language
  if (body.size() <= start || static_cast<unsigned char>(body[0]) > 3) return entry;

  const auto encoding = static_cast<Encoding>(body[0]);
  const auto terminator = encoding == Encoding::UTF16 || encoding == Encoding::UTF16BE ? "\0\0"s : "\0"s;
  auto end = start;
  while (end < body.size() && body.compare(end, terminator.size(), terminator) != 0) end += terminator.size();
  const auto description = decoded(body.substr(start, end - start), encoding);
  entry.field = !comment ? field_named(description) : description.empty() ? "COMMENT" : "";
  entry.value_at += static_cast<Offset>(std::min(end, body.size()));
  return entry;
}

Entries frames_for(const std::string& field, const Values& values, int version) {
  const auto id = field == "MOOD" && version < 4 ? free_form_id(version)
                                                 : native_name(field, naming(version), free_form_id(version));
  const auto text = joined(values, version == 4 && field != "COMMENT" ? "\0"s : "; ");
  if (id == "TYER" && text.size() != 4) return {};  // it holds a bare year
  const bool latin = TagLib::String(text, Encoding::UTF8).isLatin1();
  const auto encoding = version == 4 ? Encoding::UTF8 : latin ? Encoding::Latin1 : Encoding::UTF16;
  const auto described = [&](std::string_view description) {
    return encoded(description, encoding) + (encoding == Encoding::UTF16 ? "\0\0"s : "\0"s);
  };
  std::string body(1, static_cast<char>(encoding));
  if (id == free_form_id(version)) body += described(field);
  if (field == "COMMENT") body += "eng" + described("");
  body += version == 4 ? text : encoded(text, encoding);

  auto header = std::string(id) + big_endian_bytes(std::ssize(body), id_width(version), size_bits(version));
  header.resize(header_length(version));
  return {{field, header + body}};
}

}  // namespace

Id3::Id3(std::string_view bytes) : header_(bytes.empty() ? "ID3\3\0\0"s : slice(bytes, 0, 6)) {
  if (!header_.starts_with("ID3")) throw_damaged();
  if (version() < 2 || version() > 4 || (version() == 2 && has_flag(extended_flag))) {
    throw Error("its ID3 tag is of an unknown version");
  }
  tag_ = {.kind = fmt::format("id3v2.{}", version()),
          .encode = [version = version()](auto& field,
                                          auto& values) { return frames_for(field, values, version); },
          .missing = bytes.empty(),
          .hides_others = true};
  if (bytes.empty()) return;

  std::string body(slice(bytes, 10, big_endian(bytes, 6, 4, 7)));
  if (version() < 4 && has_flag(unsynchronised_flag)) body = resynchronised(body);
  std::string_view rest = body;
  if (has_flag(extended_flag) && !starts_frame(rest, version())) {
    extended_ = slice(rest, 0, version() == 3 ? 4 + big_endian(rest, 0, 4) : big_endian(rest, 0, 4, 7));
    rest.remove_prefix(extended_.size());
  }
  while (const auto length = frame_length(rest, version())) {
    tag_.entries.push_back(entry_of(rest.substr(0, length), version()));
    rest.remove_prefix(length);
  }
  junk_ = rest.substr(0, rest.find_last_not_of('\0') + 1);
  padding_ = std::ssize(rest) - std::ssize(junk_);
}

/// With its checksum, if it has one, brought up to date.
std::string Id3::extended_header(const std::string& frames, const std::string& padding) const {
  const auto checksum = [](const std::string& bytes) -> Offset {
    return ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), ~0U,
                   reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  };
  auto header = extended_;
  if (version() == 3 && header.size() >= 14 && (header[4] & 0x80) != 0) {
    header.replace(10, 4, big_endian_bytes(checksum(frames), 4));
  }
  if (version() == 4 && header.size() >= 12 && (header[5] & 0x20) != 0) {
    header.replace((header[5] & 0x40) != 0 ? 8 : 7, 5, big_endian_bytes(checksum(frames + padding), 5, 7));
  }
  return header;
}

std::string Id3::render(const Tag& tag, std::optional<Offset> length) const {
  if (tag.missing > 0) return "";
  const bool has_footer = version() == 4 && has_flag(footer_flag);
  const auto frames = bytes_of(tag.entries) + junk_;
  std::string padding(padding_, '\0');
  auto body = extended_header(frames, padding) + frames;
  if (version() < 4 && has_flag(unsynchronised_flag)) body = unsynchronised(body);
  // Zeros after junk may belong to it, an extended header may count them, and a footer forbids them.
  if (length && junk_.empty() && extended_.empty() && !has_footer) {
    padding.resize(std::max<Offset>(*length - 10 - std::ssize(body), 0));
  }
  body += padding;
  const auto header = header_ + big_endian_bytes(std::ssize(body), 4, 7);
  return header + body + (has_footer ? "3DI" + header.substr(3) : "");
}

Layout mpeg_layout(const Source& file) {
  const Range place{0, id3_length(file.peek(0, 10))};
  const Id3 id3(file.read(0, place.length));
  return {.tags = {id3.tag()},
          .body = {{place.end(), file.size() - place.end()}},
          .frame = id3.frame(),
          .render = [=](const auto& tags, Offset growth) -> Splices {
            return {{place, id3.render(tags[0], place.length + growth)}};
          }};
}

}  // namespace earmark::tagfile
