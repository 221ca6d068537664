#include <algorithm>

#include "os/reading.hpp"
#include "tagfile/ogg_page.hpp"
#include "tagfile/recording_bytes.hpp"

/// Ogg cuts packets into segments, and deals the segments out to numbered pages (RFC 3533). A retag may deal
/// them out anew, but the segments stay. So a position here counts only segments, each with its byte of
/// lacing: it is the offset in the file less the fixed part of the header of each page before it, which the
/// page's number gives.
namespace earmark::tagfile {
namespace {

using namespace ogg;

/// A page of headers has the granule position 0, or -1 if no packet ends on it.
bool may_hold_headers(const Page& page) {
  const auto granule = page.header.substr(granule_at, 8);
  return granule == std::string(8, '\0') || granule == std::string(8, '\xff');
}

/// The audio pages of a file that has one stream.
class Stream {
 public:
  Stream(const Source& file, Page first) : file_(file), first_(std::move(first)) {}

  Offset start_of(const Page& page) const {
    return page.whole.at - first_.whole.at - lacing_at * (page.number() - first_.number());
  }
  Offset end_of(const Page& page) const { return start_of(page) + page.whole.length - lacing_at; }

  /// The last whole page that begins before this offset in the file.
  std::optional<Page> page_before(Offset offset) const {
    constexpr Offset step = 4096;
    const auto earliest = std::max(first_.whole.at, offset - 2 * longest_page);
    for (auto to = offset; to > earliest; to -= step) {
      const auto from = std::max(earliest, to - step);
      const auto bytes = file_.peek(from, to - from + 3);  // a capture pattern may lie across `to`
      std::optional<Page> last;
      for (auto at = bytes.find("OggS"); at != std::string::npos; at = bytes.find("OggS", at + 1)) {
        auto page = page_at(file_, from + static_cast<Offset>(at));
        if (page && page->serial() == first_.serial()) last = std::move(page);
      }
      if (last) return last;
    }
    return {};
  }

  /// The page that holds a position, sought from an offset near it.
  std::optional<Page> page_with(Offset position, Offset near) const {
    auto page = page_before(near + 1);
    // Headers only add to an offset, so each of these jumps lands at or before the position.
    while (page && start_of(*page) > position) {
      page = page_before(page->whole.at - (start_of(*page) - position) + 1);
    }
    while (page && end_of(*page) <= position) {
      const auto next = page_at(file_, page->whole.end());
      if (!next || next->serial() != page->serial() || next->number() != page->number() + 1) return {};
      page = next;
    }
    return page;
  }

  std::string segment_with(Offset position, const Page& page) const {
    auto end = start_of(page);
    auto at = page.whole.at + std::ssize(page.header);
    for (const unsigned char length : page.lacing()) {
      end += 1 + length;
      if (end > position) return file_.read(at, length);
      at += length;
    }
    return "";
  }

 private:
  const Source& file_;
  Page first_;
};

}  // namespace

Offset ogg_audio_start(const Source& file, Range content) {
  auto at = content.at;
  for (auto page = page_at(file, at); page && may_hold_headers(*page); page = page_at(file, at)) {
    at = page->whole.end();
  }
  return at;
}

std::optional<OggSamples> ogg_samples(const Source& file, Range content, int count) {
  const auto opening = page_at(file, content.at);
  if (!opening) return {};
  const auto second = page_at(file, opening->whole.end());
  if (!second || second->serial() != opening->serial()) return {};  // streams that are interleaved
  const auto first = page_at(file, ogg_audio_start(file, content));
  if (!first) return {};
  const Stream stream(file, *first);
  const auto last = stream.page_before(content.end());
  if (!last || page_at(file, last->whole.end())) return {};

  OggSamples samples{.length = stream.end_of(*last)};
  // FFmpeg ends FLAC with an empty packet, which it drops from a copy.
  for (auto lacing = last->lacing(); lacing.ends_with('\0'); lacing.remove_suffix(1)) --samples.length;
  const auto file_length = last->whole.end() - first->whole.at;
  if (samples.length <= 0 || samples.length > file_length) return {};
  auto number = first->number();
  // From the middle of each part, as the ends of a recording are often silent.
  const auto along = [&](Offset length, int part) { return length * (2 * part + 1) / (2 * count); };
  constexpr Offset before = 24 << 10;  // bytes: a usual page, as its header is sought backwards
  constexpr Offset after = 8 << 10;
  for (int i = 0; i < count; ++i) {
    const auto near = first->whole.at + along(file_length, i);
    os::prefetch(file.descriptor(), {.begin = near - before, .end = near + after});
  }
  for (int i = 0; i < count; ++i) {
    const auto position = along(samples.length, i);
    const auto page = stream.page_with(position, first->whole.at + along(file_length, i));
    // Numbers that go back belong to another link of a chain.
    if (!page || page->number() < number || page->number() > last->number()) return {};
    number = page->number();
    samples.segments.push_back(stream.segment_with(position, *page));
  }
  return samples;
}

AudioBytes ogg_audio_bytes(const Source& file, Range content) {
  AudioBytes audio;
  bool in_headers = true;
  auto at = content.at;
  while (const auto page = page_at(file, at)) {
    if (page->has_flag(first_flag)) in_headers = true;
    if (!may_hold_headers(*page)) in_headers = false;
    const auto body = at + std::ssize(page->header);
    at = page->whole.end();
    if (!in_headers) audio.ranges.push_back({body, at - body});
  }
  if (at < content.end()) audio.ranges.push_back({at, content.end() - at});  // what follows damage
  return audio;
}

}  // namespace earmark::tagfile
