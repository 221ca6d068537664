#include "tagfile/embedded_sheet.hpp"

#include <algorithm>
#include <cctype>

#include "tagfile/flac_blocks.hpp"
#include "tagfile/read.hpp"
#include "tagfile/recording_bytes.hpp"

/// Few files have a sheet, and reading all of a file's tags is slow. So this first looks for the field's
/// name.
namespace earmark::tagfile {
namespace {

constexpr std::string_view field = "CUESHEET";

/// Where `name`, which is in capitals, stands in `bytes` in any letter case; or npos.
std::size_t find_name(std::string_view bytes, std::string_view name, std::size_t from = 0) {
  const auto same = [](char byte, char capital) { return (byte & ~0x20) == (capital & ~0x20); };
  const auto found = std::search(bytes.begin() + from, bytes.end(), name.begin(), name.end(), same);
  return found == bytes.end() ? std::string_view::npos : static_cast<std::size_t>(found - bytes.begin());
}

/// Whether the start of a tag's item names the field, in UTF-8 or UTF-16.
bool names_field(std::string start) {
  std::erase(start, '\0');
  return find_name(start, field) != std::string::npos;
}

bool id3_has_sheet(const Source& file) {
  constexpr Offset header_length = 10, name_room = 24;
  const auto header = file.peek(0, header_length);
  const auto end = id3_length(header);
  if (end == 0) return false;
  const int size_bits = header[3] == 4 ? 7 : 8;
  for (auto at = header_length; at + header_length < end;) {
    const auto frame = file.peek(at, header_length + name_room);
    if (std::ssize(frame) < header_length || frame[0] == '\0') break;
    if (frame.starts_with("TXXX") && names_field(frame)) return true;
    at += header_length + big_endian(frame, 4, 4, size_bits);
  }
  return false;
}

/// For an APE tag at `at`, with or without its header.
bool ape_has_sheet(const Source& file, Offset at) {
  constexpr Offset header_length = 32, name_at = 8, longest_name = 255;
  if (file.peek(at, 8) == "APETAGEX") at += header_length;
  while (at + header_length < file.size()) {
    const auto item = file.peek(at, name_at + longest_name + 1);
    const auto name = item.substr(name_at, item.find('\0', name_at) - name_at);
    if (name.empty()) break;
    if (names_field(name)) return true;
    at += name_at + std::ssize(name) + 1 + little_endian(item, 0, 4);
  }
  return false;
}

/// A page may end within the field's name, but not within each INDEX line too.
bool ogg_has_sheet(const Source& file, Range content) {
  const auto headers = file.read(content.at, ogg_audio_start(file, content) - content.at);
  return headers.find("INDEX 01") != std::string::npos;
}

std::string sheet_in_comments(std::string_view comments) {
  constexpr std::string_view start = "CUESHEET=";
  constexpr Offset length_width = 4;
  for (auto at = find_name(comments, start); at != comments.npos; at = find_name(comments, start, at + 1)) {
    // Unless its length comes before it, this is only the end of another name.
    const auto length = little_endian(comments, static_cast<Offset>(at) - length_width, length_width);
    if (length > std::ssize(start) && length <= std::ssize(comments.substr(at))) {
      return std::string(comments.substr(at, length).substr(start.size()));
    }
  }
  return "";
}

/// The tracks of a CUESHEET block (RFC 9639, 8.7), less the lead-out. Its positions are in samples.
std::vector<EmbeddedSheet::Track> tracks_in_block(std::string_view block, Offset sample_rate) {
  constexpr Offset count_at = 395, track_length = 36, index_length = 12;
  constexpr Offset flags_at = 21, index_count_at = 35, index_number_at = 8, data_flag = 0x80;
  if (sample_rate == 0) throw_damaged();
  std::vector<EmbeddedSheet::Track> tracks;
  auto at = count_at + 1;
  for (auto left = big_endian(block, count_at, 1); left > 1; --left) {
    const auto track = slice(block, at, track_length);
    auto start = big_endian(track, 0, 8);
    at += track_length;
    for (auto indexes = big_endian(track, index_count_at, 1); indexes > 0; --indexes) {
      if (big_endian(block, at + index_number_at, 1) == 1)
        start = big_endian(track, 0, 8) + big_endian(block, at, 8);
      at += index_length;
    }
    tracks.push_back({.is_audio = (big_endian(track, flags_at, 1) & data_flag) == 0,
                      .start = static_cast<double>(start) / static_cast<double>(sample_rate)});
  }
  return tracks;
}

void read_flac(const Source& file, Offset start, EmbeddedSheet& sheet) {
  constexpr Offset sample_rate_at = 18;  // 20 bits
  for (const auto& block : flac::blocks_at(file, start)) {
    const auto content = [&] { return file.read(block.content.at, block.content.length); };
    if (block.type == flac::comments_type && sheet.text.empty()) sheet.text = sheet_in_comments(content());
    if (block.type == flac::cue_sheet_type) {
      const auto sample_rate = big_endian(file.read(start + sample_rate_at, 3), 0, 3) >> 4;
      sheet.block = tracks_in_block(content(), sample_rate);
    }
  }
}

}  // namespace

EmbeddedSheet embedded_sheet(const Source& file) {
  EmbeddedSheet sheet;
  try {
    const auto content = without_tags(file);
    const auto signature = file.peek(content.at, 4);
    if (signature == "fLaC") read_flac(file, content.at, sheet);
    if (!sheet.text.empty()) return sheet;
    if (id3_has_sheet(file) || ape_has_sheet(file, content.end()) ||
        (signature == "OggS" && ogg_has_sheet(file, content))) {
      const auto tags = read(file);
      const auto found = tags.fields.find(field);
      if (found != tags.fields.end()) sheet.text = joined(found->second, "\n");
    }
  } catch (const SystemError&) {
    throw;
  } catch (const Error&) {  // what came before the damage stands
  }
  return sheet;
}

}  // namespace earmark::tagfile
