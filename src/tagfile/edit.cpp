#include "tagfile/edit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "tagfile/entries.hpp"
#include "tagfile/players.hpp"
#include "tagfile/taglib.hpp"

/// An edit is checked on the file as it would be, which is parsed anew without being written anywhere.
namespace earmark::tagfile {
namespace {

constexpr Offset compare_block = 128 << 10;

void check(bool holds, std::string_view what) {
  if (!holds) throw Error(fmt::format("left as it was, because {}", what));
}

/// Walks the ranges of a file as one stream.
class Cursor {
 public:
  explicit Cursor(std::span<const Range> ranges) : ranges_(ranges) { advance(0); }

  bool is_at_end() const { return ranges_.empty(); }
  Range rest() const { return from_to(ranges_.front().at + done_, ranges_.front().end()); }

  void advance(Offset count) {
    done_ += count;
    while (!ranges_.empty() && done_ >= ranges_.front().length) {
      ranges_ = ranges_.subspan(1);
      done_ = 0;
    }
  }

 private:
  std::span<const Range> ranges_;
  Offset done_ = 0;  ///< of the first range
};

/// It reads only where the spliced file does not simply refer to the same bytes of the original.
bool has_same_body(const Source& spliced, const Layout& layout, const Source& original, const Layout& old) {
  Cursor after(layout.body);
  Cursor before(old.body);
  while (!after.is_at_end() && !before.is_at_end()) {
    auto count = std::min(after.rest().length, before.rest().length);
    if (const auto origin = spliced.origin_of(after.rest().at); origin && origin->at == before.rest().at) {
      count = std::min(count, origin->length);
    } else {
      count = std::min(count, compare_block);
      if (spliced.read(after.rest().at, count) != original.read(before.rest().at, count)) return false;
    }
    after.advance(count);
    before.advance(count);
  }
  return after.is_at_end() && before.is_at_end();
}

/// The bytes of each entry of each tag that has any.
std::vector<std::vector<std::string_view>> entries_in(const Layout& layout) {
  std::vector<std::vector<std::string_view>> tags;
  for (const auto& tag : layout.tags) {
    if (tag.entries.empty()) continue;
    tags.emplace_back();
    for (const auto& entry : tag.entries) tags.back().push_back(entry.bytes);
  }
  return tags;
}

/// The letters and digits that survive in ID3v1, whose fields are short and in Latin-1, and whose track is a
/// number.
std::string outline_of(const Values& values) {
  std::string outline;
  for (const char c : field_named(joined(values))) {
    if ((c >= 'A' && c <= 'Z') || (c >= '1' && c <= '9')) outline += c;
  }
  return outline;
}

bool still_shows(const Tag& was, const Tag* now, const std::string& field) {
  if (!now) return false;
  const auto before = values_of(was.fields, field);
  const auto after = values_of(now->fields, field);
  return before == after ||
         (was.format == Format::id3v1 && outline_of(after).starts_with(outline_of(before)));
}

void check_old_fields(Player player, const Layout& old, const Layout& layout,
                      std::span<const Change> changes) {
  const auto before = view_of(player, old);
  const auto after = view_of(player, layout);
  for (const auto i : before) {
    const auto& was = old.tags[i];
    for (const auto& [field, texts] : was.fields) {
      if (touches(changes, field) || !knows(player, field) || supplier_of(field, before, old) != &was)
        continue;
      const auto* now = supplier_of(field, after, layout);
      // TagLib may list a changed entry under a second name.
      const bool is_alias = now && now->kind == was.kind &&
                            std::ranges::count(changes, values_of(was.fields, field), &Change::before) > 0;
      if (is_alias || still_shows(was, now, field)) continue;
      throw Error(
          fmt::format("{} would no longer show the {} of its {} tag", name_of(player), field, was.kind));
    }
  }
}

/// A player must show the new values, unless it finds no tag at all with a place for the field.
void check_new_values(Player player, const Layout& layout, const Change& change) {
  if (!knows(player, change.field)) return;
  const auto view = view_of(player, layout);
  const auto* supplier = supplier_of(change.field, view, layout);
  const auto is_new = [&](const std::string& value) { return std::ranges::count(change.after, value) > 0; };
  if (supplier) {
    const auto shown = values_of(supplier->fields, change.field);
    if (std::ranges::any_of(shown, is_new)) return;
    throw Error(fmt::format("{} would go on showing the {} of its {} tag", name_of(player), change.field,
                            supplier->kind));
  }
  for (const auto i : view) {
    const auto& tag = layout.tags[i];
    if (change.after.empty() || !tag.encode) continue;
    if (tag.format == Format::id3v1 && change.field == "GENRE") {
      throw Error(fmt::format("{} reads only its ID3v1 tag, whose list of genres lacks {}", name_of(player),
                              joined(change.after)));
    }
    check(tag.encode(change.field, change.after).empty(),
          fmt::format("{} would not show its {}", name_of(player), change.field));
  }
}

/// A second opinion, from a reader that shares no code with the writer.
void check_with_taglib(const Source& spliced, const Layout& layout, std::span<const Change> changes) {
  // The fields of these two are TagLib's already.
  if (layout.container == Container::mp4 || layout.container == Container::asf) return;
  const auto fields = taglib_fields(spliced, layout.container);
  if (!fields) return;
  for (const auto& change : changes) {
    check(change.after.empty() || values_of(*fields, change.field) == change.after,
          fmt::format("TagLib would not read its {} back", change.field));
  }
}

}  // namespace

Edit::Edit(const Source& file, std::vector<Change> changes, const Former* back_to)
    : file_(file), changes_(std::move(changes)) {
  const auto old = layout_of(file);
  Layout planned{.container = old.container, .signature = old.signature, .tags = old.tags};
  if (back_to) {
    restore_entries(planned, changes_, back_to->tags);
  } else {
    if (!old.refusal.empty()) throw Error(old.refusal);
    former_.tags = write_entries(planned, old, changes_);
  }
  splices_ = old.render(planned.tags, back_to ? -back_to->growth : 0);
  former_.growth = growth_of(splices_);
  const auto is_fragile = [&](const Splice& splice) { return splice.old.at >= old.fragile_from; };
  if (!back_to && !old.fragile_refusal.empty() && std::ranges::any_of(splices_, is_fragile)) {
    throw Error(old.fragile_refusal);
  }

  const Source spliced(file, splices_);
  const auto layout = layout_of(spliced);
  check(entries_in(layout) == entries_in(planned), "its other tags would change");
  check(layout.invariants == old.invariants && has_same_body(spliced, layout, file, old),
        "more than its tags would change");
  tags_after_ = tags_with(best_fields(layout));
  if (back_to) return;  // which gives each player what it had before

  for (const auto& change : changes_) {
    check(tags_after_.values(change.field) == change.after,
          fmt::format("its {} would not read back", change.field));
  }
  check_with_taglib(spliced, layout, changes_);
  for (const auto player : players) {
    check_old_fields(player, old, layout, changes_);
    for (const auto& change : changes_) check_new_values(player, layout, change);
  }
}

Tags Edit::verify(const Source& draft) const {
  const Source spliced(file_, splices_);
  check(draft.size() == spliced.size(), "its draft has the wrong length");
  const auto buffer = std::make_unique_for_overwrite<char[]>(2 * compare_block);
  for (Offset at = 0; at < draft.size(); at += compare_block) {
    const auto count = std::min(compare_block, draft.size() - at);
    const std::span written(buffer.get(), count);
    const std::span wanted(buffer.get() + compare_block, count);
    draft.read_into(at, written);
    spliced.read_into(at, wanted);
    check(std::string_view(written.data(), count) == std::string_view(wanted.data(), count),
          "its draft differs from what was meant");
  }
  return tags_after_;
}

}  // namespace earmark::tagfile
