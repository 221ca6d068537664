#include <algorithm>
#include <optional>
#include <span>

#include "tagfile/comments.hpp"
#include "tagfile/ogg_page.hpp"

extern "C" {
#include <libavutil/bswap.h>
#include <libavutil/crc.h>
}

namespace earmark::tagfile {
namespace {

using namespace ogg;

constexpr char full_segment = '\xff';  // any shorter one ends a packet

bool ends_packet(std::string_view lacing) { return lacing.find_first_not_of(full_segment) != lacing.npos; }

/// The pages of the first stream, up to its end or the first damage. For reading, only up to the end of the
/// second packet.
std::vector<Page> pages_of(const Source& file, Purpose purpose) {
  std::vector<Page> pages;
  for (auto page = page_at(file, 0); page; page = page_at(file, page->whole.end())) {
    if (!pages.empty() && page->serial() != pages[0].serial()) {
      if (pages.size() == 1) throw Error("it interleaves several Ogg streams");
      break;
    }
    pages.push_back(*page);
    if (page->has_flag(last_flag)) break;
    if (purpose == Purpose::reading && pages.size() > 1 && ends_packet(page->lacing())) break;
  }
  return pages;
}

Offset checksum_of(std::string page) {
  page.replace(checksum_at, 4, 4, '\0');
  return av_bswap32(av_crc(av_crc_get_table(AV_CRC_32_IEEE), 0,
                           reinterpret_cast<const std::uint8_t*>(page.data()), page.size()));
}

/// The next page at or after `at`, past any junk.
std::optional<Page> next_page(const Source& file, Offset at) {
  constexpr Offset search_block = 64 << 10;
  constexpr std::string_view capture("OggS\0", 5);  // with the version
  while (at < file.size()) {
    if (auto page = page_at(file, at); page && page->header.starts_with(capture)) return page;
    const auto found = file.peek(at + 1, search_block + std::ssize(capture)).find(capture);
    at += 1 + (found == std::string::npos ? search_block : static_cast<Offset>(found));
  }
  return {};
}

/// Pages that are out of reach limit what may be written.
void check_rest(Layout& layout, const Source& file, std::span<const Page> pages) {
  const auto begins_stream = [](const Page& page) { return page.has_flag(first_flag); };
  bool chained = std::ranges::any_of(pages.subspan(1), begins_stream);
  for (auto page = next_page(file, pages.back().whole.end()); page && !chained;
       page = next_page(file, page->whole.end())) {
    chained = begins_stream(*page) || page->serial() != pages[0].serial();
    if (pages.back().has_flag(last_flag)) continue;
    layout.fragile_refusal = "it has junk between its Ogg pages, and the new tags need them all renumbered";
  }
  if (chained) layout.refusal = "it is a chain of several Ogg streams, each with tags of its own";
}

/// Deals the segments out as the old pages held them; the last page takes up the difference.
Values paginated(std::span<const Page> old, std::string_view lacing, std::string_view data) {
  Values pages;
  bool continued = false;
  while (!lacing.empty()) {
    const auto& model = old[std::min(pages.size(), old.size() - 1)];
    const auto segments = lacing.substr(0, &model == &old.back() ? most_segments : model.lacing().size());
    lacing.remove_prefix(segments.size());
    const bool is_final = lacing.empty();

    auto page = (is_final ? old.back() : model).header.substr(0, lacing_at - 1);
    page[flags_at] &= is_final ? last_flag : 0;
    if (continued) page[flags_at] |= continued_flag;
    if (!is_final && ends_packet(segments) != ends_packet(model.lacing())) {
      // The granule position of a header is 0, or all ones on a page where no packet ends.
      page.replace(granule_at, 8, 8, ends_packet(segments) ? '\0' : '\xff');
    }
    page.replace(number_at, 4, little_endian_bytes(old[0].number() + std::ssize(pages), 4));
    page += static_cast<char>(segments.size());
    page += segments;
    page += data.substr(0, length_of(segments));
    page.replace(checksum_at, 4, little_endian_bytes(checksum_of(page), 4));
    pages.push_back(std::move(page));

    data.remove_prefix(length_of(segments));
    if (!segments.empty()) continued = segments.back() == full_segment;
  }
  return pages;
}

/// What a codec puts before the comments in their packet. FLAC has the header of a metadata block.
std::string prefix_of(Container codec, char block_type, Offset comments_length) {
  if (codec == Container::vorbis) return "\3vorbis";
  if (codec == Container::opus) return "OpusTags";
  if (codec == Container::ogg_flac) return block_type + big_endian_bytes(comments_length, 3);
  return "";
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

Layout ogg_layout(const Source& file, Container codec, Purpose purpose) {
  auto pages = pages_of(file, purpose);
  // The comments are the second packet. It opens the second page, and may share its last with other headers.
  std::string lacing;
  std::string data;
  std::size_t after = 1;
  const auto is_whole = [&] {
    if (purpose == Purpose::reading) return ends_packet(lacing);
    return !lacing.empty() && lacing.back() != full_segment;
  };
  for (; !is_whole(); ++after) {
    if (after >= pages.size() || std::ssize(data) > largest_tag) throw_damaged();
    const auto& page = pages[after];
    lacing += page.lacing();
    data += file.read(page.whole.at + std::ssize(page.header), length_of(page.lacing()));
  }
  const auto segments = lacing.find_first_not_of(full_segment) + 1;
  const auto packet = data.substr(0, length_of(lacing.substr(0, segments)));
  lacing.erase(0, segments);
  data.erase(0, packet.size());

  constexpr int flac_comments_type = 4;
  const char block_type = slice(packet, 0, 1)[0];
  const auto prefix = prefix_of(codec, block_type, 0);
  const bool is_comments =
      codec == Container::ogg_flac ? (block_type & 0x7f) == flac_comments_type : packet.starts_with(prefix);
  if (!is_comments) throw_damaged();
  const Comments comments(slice(packet, std::ssize(prefix), std::ssize(packet) - std::ssize(prefix)));

  Layout layout{.tags = {comments.tag}, .body = {pages[0].whole}};
  layout.invariants = comments.vendor + comments.rest + lacing + data;
  const Range headers{pages[1].whole.at, pages[after - 1].whole.end() - pages[1].whole.at};
  auto from = headers.end();
  for (const auto& page : std::span(pages).subspan(after)) {
    layout.body.push_back({from, page.whole.at + number_at - from});
    layout.invariants += std::to_string(page.number() - pages[after - 1].number());
    from = page.whole.at + checksum_at + 4;
  }
  layout.body.push_back(from_to(from, pages.back().whole.end()));
  layout.body.push_back(from_to(pages.back().whole.end(), file.size()));
  if (purpose == Purpose::reading) return layout;
  check_rest(layout, file, pages);
  layout.fragile_from = headers.end();

  layout.render = [=, &file, pages = std::move(pages)](const auto& tags, Offset) {
    auto bytes = comments.render(tags[0]);
    bytes.insert(0, prefix_of(codec, block_type, std::ssize(bytes)));
    const auto laced = std::string(bytes.size() / longest_segment, full_segment) +
                       static_cast<char>(bytes.size() % longest_segment);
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
