#include "tagfile/edit.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <memory>

#include "earmark/text.hpp"

namespace earmark::tagfile {
namespace {

constexpr Offset compare_block = 128 << 10;

std::int64_t digest_of(const Entries& entries) {
  const auto bytes = bytes_of(entries);
  return static_cast<std::int64_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

/// Whether the entry has a value that reading the file missed, and that a change would therefore lose.
bool is_unread(const Entry& entry, const Tag& tag, const Tags& read) {
  const auto value =
      std::string_view(entry.bytes).substr(std::min<std::size_t>(entry.value_at, entry.bytes.size()));
  if (tag.kind == "vorbis" && !is_utf8(value)) return true;  // TagLib skips it, and reads its namesakes
  // More than blanks, separators and a byte order mark, in any encoding.
  const auto is_word = [](unsigned char byte) { return byte > ' ' && byte != ';' && byte < 0xfe; };
  return std::ranges::any_of(value, is_word) && !read.fields.contains(entry.field);
}

/// Reads the ranges of a file as one stream.
class Body {
 public:
  Body(const Source& file, std::span<const Range> ranges) : file_(file), ranges_(ranges) {}

  /// The next block, which is short only at the end.
  std::string_view next() {
    Offset filled = 0;
    while (filled < compare_block && !ranges_.empty()) {
      const auto count = std::min(ranges_.front().length - done_, compare_block - filled);
      if (count < 0) throw_damaged();
      read_all(file_.descriptor(), ranges_.front().at + done_, std::span(block_.get() + filled, count));
      filled += count;
      done_ += count;
      if (done_ == ranges_.front().length) ranges_ = ranges_.subspan(1), done_ = 0;
    }
    return {block_.get(), static_cast<std::size_t>(filled)};
  }

 private:
  const Source& file_;
  std::span<const Range> ranges_;
  Offset done_ = 0;  ///< of the first range
  std::unique_ptr<char[]> block_ = std::make_unique_for_overwrite<char[]>(compare_block);
};

bool same(Body one, Body other) {
  for (;;) {
    const auto block = one.next();
    if (block != other.next()) return false;
    if (block.empty()) return true;
  }
}

}  // namespace

Edit::Edit(const Source& file, Tags tags, std::vector<Change> changes, const Former* back_to)
    : file_(file), tags_(std::move(tags)), changes_(std::move(changes)), layout_(layout_of(file)) {
  for (auto& tag : layout_.tags) {
    const Former::State* state = nullptr;
    if (back_to) {
      const auto found = std::ranges::find(back_to->tags, tag.kind, &Former::State::kind);
      if (found != back_to->tags.end()) state = &*found;
    }
    change(tag, state);
  }
  splices_ = layout_.render(layout_.tags, back_to ? -back_to->growth : 0);
  former_.growth = growth_of(splices_);
}

bool Edit::touches(std::string_view field) const {
  return std::ranges::count(changes_, field, &Change::field) > 0;
}

void Edit::change(Tag& tag, const Former::State* back_to) {
  auto& entries = tag.entries;
  const auto insert = [&](std::int64_t position, const Entries& more) {
    entries.insert(entries.begin() + std::clamp<std::int64_t>(position, 0, std::ssize(entries)), more.begin(),
                   more.end());
  };
  if (tag.missing > 0 && tag.hides_others) {  // so it starts as a copy of them
    for (const auto& names : native_names) {
      const auto found = tags_.fields.find(names.field);
      if (found != tags_.fields.end()) insert(std::ssize(entries), tag.encode(found->first, found->second));
    }
  }

  auto& former = former_.tags.emplace_back(Former::State{tag.kind, tag.missing, digest_of(entries)});
  for (std::int64_t i = 0; const auto& entry : entries) {
    if (touches(entry.field)) {
      if (is_unread(entry, tag, tags_)) {
        throw Error(fmt::format("its {} field holds something that cannot be read", entry.field));
      }
      former.removed.push_back({i, entry});
    }
    ++i;
  }
  std::erase_if(entries, [&](const Entry& entry) { return touches(entry.field); });

  if (back_to) {
    for (const auto& [position, entry] : back_to->removed) {
      if (touches(entry.field)) insert(position, {entry});
    }
  } else if (tag.encode) {
    // At the front, they are found even by readers that stop at a damaged entry.
    const auto kept = std::ssize(entries);
    for (const auto& [field, before, after] : changes_) {
      if (!after.empty()) insert(std::ssize(entries) - kept, tag.encode(field, after));
    }
  }
  tag.missing = back_to && back_to->digest == digest_of(entries) ? back_to->missing : 0;
  if (tag.missing > 0) entries.clear();
}

Tags Edit::verify(const Source& draft) const {
  const auto check = [](bool holds, std::string_view what) {
    if (!holds) throw Error(fmt::format("left as it was, because {}", what));
  };
  const auto layout = layout_of(draft);
  check(std::ranges::equal(layout.tags, layout_.tags,
                           [](const Tag& one, const Tag& other) {
                             return one.kind == other.kind &&
                                    std::ranges::equal(one.entries, other.entries, {}, &Entry::bytes,
                                                       &Entry::bytes);
                           }),
        "its other tags would change");
  check(layout.frame == layout_.frame && same({draft, layout.body}, {file_, layout_.body}),
        "more than its tags would change");

  // A second opinion, from a reader that shares no code with the writer.
  auto tags = read(draft);
  for (const auto& change : changes_) {
    check(tags.values(change.field) == change.after, fmt::format("its {} would not read back", change.field));
  }
  for (const auto& [field, texts] : tags_.fields) {
    const auto values = tags_.values(field);
    // TagLib may list a changed entry under a second name, as it does TIT1 under WORK.
    const bool changed = touches(field) || std::ranges::count(changes_, values, &Change::before) > 0;
    check(changed || tags.values(field) == values, fmt::format("its {} would change", field));
  }
  return tags;
}

}  // namespace earmark::tagfile
