#include "audio/framing.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>

namespace earmark::audio {
namespace {

using namespace std::string_view_literals;

constexpr auto ogg_mark = "OggS\0"sv;  // with the version

std::optional<OggPage> ogg_page_at(const Extent& bytes, std::int64_t offset) {
  constexpr int header_size = 27;  // its last byte counts the segments, whose sizes follow
  constexpr int most_segments = 255;
  constexpr int flags_at = 5;
  constexpr int granule_at = 6;
  constexpr int serial_at = 14;
  constexpr int number_at = 18;
  constexpr int first_page_flag = 2;
  auto header = bytes.bytes_at(offset, header_size + most_segments);
  if (!header.starts_with(ogg_mark)) return {};
  header.resize(header_size + most_segments);  // a header that is cut short then describes too long a page

  OggPage page{.position = offset,
               .size = header_size,
               .begins_stream = (header[flags_at] & first_page_flag) != 0,
               .granule = static_cast<std::int64_t>(AV_RL64(&header[granule_at])),
               .serial = AV_RL32(&header[serial_at]),
               .number = AV_RL32(&header[number_at])};
  const std::uint8_t segments = header[header_size - 1];
  for (const std::uint8_t size : std::string_view(header).substr(header_size, segments)) {
    page.size += 1 + size;
  }
  return page;
}

/// Whether each page is about as far from the last as their numbers say. Joined files may share a serial, but
/// each numbers its pages from zero.
bool are_evenly_numbered(std::span<const OggPage> pages) {
  constexpr double largest_ratio = 1.6;  // a join makes it 2 or more, and a variable bit rate less
  const auto pages_a_byte = [](const OggPage& from, const OggPage& to) {
    return (static_cast<double>(to.number) - from.number) / static_cast<double>(to.position - from.position);
  };
  const double mean = pages_a_byte(pages.front(), pages.back());
  for (std::size_t i = 1; i < pages.size(); ++i) {
    const double ratio = pages_a_byte(pages[i - 1], pages[i]) / mean;
    if (!(ratio > 1 / largest_ratio && ratio < largest_ratio)) return false;
  }
  return mean > 0;
}

/// Pages from `first` to near the end, if they show that its stream goes on all the way. They are from the
/// middle of each tenth, where a scan reads anyway.
std::vector<OggPage> sample_pages(const Extent& bytes, const OggPage& first) {
  constexpr int parts = 10;
  constexpr std::int64_t longest_page = 64 << 10;  // bytes
  constexpr std::int64_t usual_page = 24 << 10;
  std::vector<os::ByteRange> places;
  for (int i = 0; i <= parts; ++i) {
    const auto begin = i < parts ? bytes.size() * (2 * i + 1) / (2 * parts) : bytes.size() - longest_page;
    if (begin > first.position) places.push_back({.begin = begin, .end = begin + usual_page});
  }
  bytes.expect(places);

  std::vector pages{first};
  for (const auto& place : places) {
    const auto found = bytes.before(place.begin + longest_page).find(ogg_mark, place.begin);
    const auto page = found ? ogg_page_at(bytes, *found) : std::nullopt;
    if (!page || page->serial != first.serial) return {};
    if (page->position > pages.back().position) pages.push_back(*page);
  }
  return are_evenly_numbered(pages) ? pages : std::vector<OggPage>();
}

}  // namespace

std::optional<OggLink> first_ogg_link(const Extent& bytes) {
  if (!ogg_page_at(bytes, 0)) return {};
  bool past_first_pages = false;  // streams that play together all begin before any goes on
  OggLink link;
  // Small files are walked page by page. So is the start of others, since samples could miss a short link.
  constexpr std::int64_t smallest_sampled = 1 << 20;  // bytes
  constexpr int walked_part = 40;
  bool may_sample = bytes.size() >= smallest_sampled;
  bytes.expect({{.end = may_sample ? bytes.size() / walked_part : bytes.size()}});
  std::int64_t last_page = 0;
  std::int64_t offset = 0;
  while (offset < bytes.size()) {
    auto page = ogg_page_at(bytes, offset);
    if (!page) {
      // There is junk here, or the last page was shorter than it said.
      offset = bytes.find(ogg_mark, last_page + 1).value_or(bytes.size());
      last_page = offset;
      continue;
    }
    if (page->begins_stream && past_first_pages) return OggLink{.size = offset};
    past_first_pages = !page->begins_stream;
    if (may_sample && page->granule > 0 && offset + page->size > bytes.size() / walked_part) {
      may_sample = false;
      link.sampled_pages = sample_pages(bytes, *page);
      if (!link.sampled_pages.empty()) page = link.sampled_pages.back();
      bytes.expect({{.begin = page->position, .end = bytes.size()}});
    }
    last_page = page->position;
    offset = page->position + page->size;
  }
  link.size = bytes.size();
  link.is_cut = offset > bytes.size();
  return link;
}

std::optional<std::int64_t> stated_wav_size(const Extent& bytes, std::int64_t data_start) {
  constexpr int chunk_header_size = 8;
  constexpr std::int64_t least_placeholder = 0x7fff0000;  // they are all near 2 or 4 GiB
  const auto header = bytes.bytes_at(data_start - chunk_header_size, chunk_header_size);
  if (header.size() < chunk_header_size || !header.starts_with("data")) return {};
  const bool is_big_endian = bytes.bytes_at(0, 4) == "RIFX";
  const std::int64_t size = is_big_endian ? AV_RB32(&header[4]) : AV_RL32(&header[4]);
  if (size >= least_placeholder && data_start + size > bytes.size()) return {};
  return size;
}

bool outruns_wav_header(const Extent& bytes, std::int64_t data_start) {
  constexpr int longest_padding = 32 << 10;  // bytes
  const auto size = stated_wav_size(bytes, data_start);
  if (!size) return false;
  const auto end = data_start + *size + *size % 2;
  if (bytes.size() - end <= longest_padding) return false;
  const auto is_printable = [](char c) { return c >= ' ' && c <= 'z'; };
  return !std::ranges::all_of(bytes.bytes_at(end, 3), is_printable);  // as a chunk's name is, or "ID3"
}

std::optional<double> stated_asf_seconds(const Extent& header) {
  // The File Properties Object: section 3.2 of the ASF specification.
  constexpr auto guid = "\xa1\xdc\xab\x8c\x47\xa9\xcf\x11\x8e\xe4\x00\xc0\x0c\x20\x53\x65"sv;
  constexpr int object_size = 104;
  constexpr int play_duration_at = 64;  // in units of 100 ns
  constexpr int preroll_at = 80;        // in ms
  constexpr int flags_at = 88;
  constexpr int broadcast_flag = 1;  // the length was not known
  const auto object = header.bytes_at(header.find(guid, 0).value_or(header.size()), object_size);
  if (object.size() < object_size || (object[flags_at] & broadcast_flag) != 0) return {};
  return 1e-7 * static_cast<double>(AV_RL64(&object[play_duration_at])) -
         1e-3 * static_cast<double>(AV_RL64(&object[preroll_at]));
}

std::optional<std::int64_t> find_joined_file(const Extent& bytes, std::int64_t offset) {
  constexpr std::int64_t reach = 16 << 20;  // bytes: past an index, and tags with covers
  struct Mark {
    std::string_view bytes;
    int at = 0;
  };
  // Formats that are not here have no header of their own, and FFmpeg reads on through a join.
  constexpr Mark marks[] = {{"RIFF"},
                            {"FORM"},
                            {"caff"},
                            {".snd"},
                            {"fLaC"},
                            {"wvpk"},
                            {"TTA1"},
                            {"MAC "},
                            {.bytes = "ftyp", .at = 4},  // MP4
                            {"\x30\x26\xb2\x75"},        // ASF
                            {"\x1a\x45\xdf\xa3"}};       // Matroska
  if (offset >= bytes.size()) return {};
  const auto opening = bytes.bytes_at(0, 8);
  const auto* own = std::ranges::find_if(
      marks, [&](const Mark& mark) { return opening.find(mark.bytes) == static_cast<std::size_t>(mark.at); });
  if (own == std::end(marks)) return {};
  const auto found = bytes.before(offset + reach).find(own->bytes, offset + own->at);
  if (!found) return {};
  return *found - own->at;
}

std::optional<std::int64_t> find_wavpack_frame(const Extent& bytes, std::int64_t offset) {
  constexpr int header_size = 32;
  constexpr int version_at = 8;
  constexpr int major_version = 4;
  constexpr int flags_at = 24;
  constexpr std::uint32_t initial_block = 0x800;  // a frame has a block for each pair of channels
  for (auto at = bytes.find("wvpk", offset); at; at = bytes.find("wvpk", *at + 1)) {
    const auto header = bytes.bytes_at(*at, header_size);
    if (header.size() < header_size) break;
    const bool is_block = AV_RL16(&header[version_at]) >> 8 == major_version;
    if (is_block && (AV_RL32(&header[flags_at]) & initial_block) != 0) return at;
  }
  return {};
}

}  // namespace earmark::audio
