#include <algorithm>
#include <optional>
#include <span>

#include "tagfile/comments.hpp"

extern "C" {
#include <libavutil/bswap.h>
#include <libavutil/crc.h>
}

namespace earmark::tagfile {
namespace {

constexpr Offset flags_at = 5, granule_at = 6, serial_at = 14, number_at = 18, checksum_at = 22,
                 lacing_at = 27;
constexpr char continued_flag = 1, last_flag = 4;
constexpr Offset most_segments = 255;
constexpr char full_segment = '\xff';  // any shorter one ends a packet

struct Page {
  Range whole;
  std::string header;  ///< with the lacing: the length of each segment

  std::string_view lacing() const { return std::string_view(header).substr(lacing_at); }
  std::string_view serial() const { return std::string_view(header).substr(serial_at, 4); }
  Offset number() const { return little_endian(header, number_at, 4); }
};

Offset length_of(std::string_view lacing) {
  Offset length = 0;
  for (const unsigned char segment : lacing) length += segment;
  return length;
}

bool ends_packet(std::string_view lacing) { return lacing.find_first_not_of(full_segment) != lacing.npos; }

std::optional<Page> page_at(const Source& file, Offset at) {
  auto header = file.peek(at, lacing_at + most_segments);
  if (std::ssize(header) < lacing_at || !header.starts_with("OggS")) return {};
  header.resize(lacing_at + big_endian(header, lacing_at - 1, 1));
  const Range whole{at, std::ssize(header) + length_of(header.substr(lacing_at))};
  if (whole.end() > file.size()) return {};
  return Page{whole, std::move(header)};
}

/// The pages of the first stream, up to its end or the first damage.
std::vector<Page> pages_of(const Source& file) {
  std::vector<Page> pages;
  for (auto page = page_at(file, 0); page; page = page_at(file, page->whole.end())) {
    if (!pages.empty() && page->serial() != pages[0].serial()) {
      if (pages.size() == 1) throw Error("it interleaves several Ogg streams");
      break;
    }
    pages.push_back(*page);
    if ((page->header[flags_at] & last_flag) != 0) break;
  }
  return pages;
}

Offset checksum_of(std::string page) {
  page.replace(checksum_at, 4, 4, '\0');
  return av_bswap32(av_crc(av_crc_get_table(AV_CRC_32_IEEE), 0,
                           reinterpret_cast<const std::uint8_t*>(page.data()), page.size()));
}

/// Deals the segments out as the old pages held them; the last page takes up the difference.
Values paginated(std::span<const Page> old, std::string_view lacing, std::string_view data) {
  Values pages;
  for (bool continued = false; !lacing.empty();) {
    const auto& model = old[std::min(pages.size(), old.size() - 1)];
    const auto mine = lacing.substr(0, &model == &old.back() ? most_segments : model.lacing().size());
    lacing.remove_prefix(mine.size());
    auto page = (lacing.empty() ? old.back() : model).header.substr(0, lacing_at - 1);
    page[flags_at] = static_cast<char>((page[flags_at] & (lacing.empty() ? last_flag : 0)) |
                                       (continued ? continued_flag : 0));
    if (!lacing.empty() && ends_packet(mine) != ends_packet(model.lacing())) {
      page.replace(granule_at, 8, 8, ends_packet(mine) ? '\0' : '\xff');
    }
    page.replace(number_at, 4, little_endian_bytes(old[0].number() + std::ssize(pages), 4));
    page.append(1, static_cast<char>(mine.size())).append(mine).append(data.substr(0, length_of(mine)));
    data.remove_prefix(length_of(mine));
    if (!mine.empty()) continued = mine.back() == full_segment;
    pages.push_back(page.replace(checksum_at, 4, little_endian_bytes(checksum_of(page), 4)));
  }
  return pages;
}

/// A page whose checksum was wrong stays so, and players go on skipping it.
Splice renumbered(const Source& file, const Page& page, Offset step) {
  auto bytes = file.read(page.whole.at, page.whole.length);
  const auto fault = little_endian(bytes, checksum_at, 4) ^ checksum_of(bytes);
  const auto number = little_endian_bytes(page.number() + step, 4);
  bytes.replace(number_at, 4, number);
  return {{page.whole.at + number_at, 8}, number + little_endian_bytes(checksum_of(bytes) ^ fault, 4)};
}

}  // namespace

Layout ogg_layout(const Source& file, Container codec) {
  auto pages = pages_of(file);
  // The comments are the second packet. It opens the second page, and may share its last with other headers.
  std::string lacing, data;
  std::size_t after = 1;
  for (; lacing.empty() || lacing.back() == full_segment; ++after) {
    if (after >= pages.size() || std::ssize(data) > largest_tag) throw_damaged();
    const auto& page = pages[after];
    lacing += page.lacing();
    data += file.read(page.whole.at + std::ssize(page.header), length_of(page.lacing()));
  }
  const auto segments = lacing.find_first_not_of(full_segment) + 1;
  const auto packet = data.substr(0, length_of(lacing.substr(0, segments)));
  lacing.erase(0, segments);
  data.erase(0, packet.size());

  const bool flac = codec == Container::ogg_flac;
  const std::string magic = codec == Container::vorbis ? "\3vorbis"
                            : codec == Container::opus ? "OpusTags"
                                                       : "";
  if (flac ? (big_endian(packet, 0, 4) >> 24 & 0x7f) != 4 : !packet.starts_with(magic)) throw_damaged();
  const Comments comments(std::string_view(packet).substr(flac ? 4 : magic.size()));

  Layout layout{.tags = {comments.tag}, .body = {pages[0].whole}};
  layout.frame = comments.vendor + comments.rest + lacing + data;
  const Range headers{pages[1].whole.at, pages[after - 1].whole.end() - pages[1].whole.at};
  auto from = headers.end();
  for (const auto& page : std::span(pages).subspan(after)) {
    layout.body.push_back({from, page.whole.at + number_at - from});
    layout.frame += std::to_string(page.number() - pages[after - 1].number());
    from = page.whole.at + checksum_at + 4;
  }
  layout.body.push_back({from, file.size() - from});

  layout.render = [=, &file, pages = std::move(pages), lead = packet.substr(0, 1)](const auto& tags, Offset) {
    auto bytes = comments.render(tags[0]);
    bytes.insert(0, flac ? lead + big_endian_bytes(std::ssize(bytes), 3) : magic);
    const auto laced = std::string(bytes.size() / 255, full_segment) + static_cast<char>(bytes.size() % 255);
    const auto fresh = paginated(std::span(pages).subspan(1, after - 1), laced + lacing, bytes + data);
    Splices splices{{headers, joined(fresh, "")}};
    if (const auto step = std::ssize(fresh) + 1 - static_cast<Offset>(after); step != 0) {
      for (const auto& page : std::span(pages).subspan(after))
        splices.push_back(renumbered(file, page, step));
    }
    return splices;
  };
  return layout;
}

}  // namespace earmark::tagfile
