#include "tagfile/entries.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <set>

#include "tagfile/players.hpp"

namespace earmark::tagfile {
namespace {

/// In place of a field: an entry of no bytes, which a Former has between a tag's own entries and the copies.
const std::string divider = "<copies>";

std::int64_t digest_of(const Entries& entries) {
  const auto bytes = bytes_of(entries);
  return static_cast<std::int64_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

bool has(const Values& values, const std::string& value) { return std::ranges::count(values, value) > 0; }

bool has_all(const Values& values, const Values& some) {
  return std::ranges::all_of(some, [&](const std::string& value) { return has(values, value); });
}

bool holds(const Tag& tag, std::string_view field) {
  return std::ranges::count(tag.entries, field, &Entry::field) > 0;
}

void insert(Entries& entries, std::int64_t position, const Entries& more) {
  entries.insert(entries.begin() + std::clamp<std::int64_t>(position, 0, std::ssize(entries)), more.begin(),
                 more.end());
}

Entries encoded_by(const Tag& tag, const std::string& field, const Values& values) {
  return tag.encode && !values.empty() ? tag.encode(field, values) : Entries{};
}

/// Whether the entry has a value that reading the file missed, and that a change would therefore lose.
bool is_unread(const Entry& entry, const Fields& read) {
  const auto value =
      std::string_view(entry.bytes).substr(std::min<std::size_t>(entry.value_at, entry.bytes.size()));
  // More than blanks, separators and a byte order mark, in any encoding.
  const auto is_word = [](unsigned char byte) { return byte > ' ' && byte != ';' && byte < 0xfe; };
  return std::ranges::any_of(value, is_word) && !read.contains(entry.field);
}

/// What one tag is to hold. Where a change only adds values, the tag keeps those that it alone had.
Values values_for(const Tag& tag, const Change& change) {
  auto values = values_of(tag.fields, change.field);
  const bool only_adds = !change.before.empty() && has_all(change.after, change.before);
  if (!only_adds || has_all(change.after, values) || change.field.starts_with(provenance_of("")))
    return change.after;
  values.insert(values.end(), change.after.begin(), change.after.end());
  return split_values(values);
}

/// Gives the tag the values of the changes.
void put_values(Tag& tag, std::span<const Change> changes) {
  Entries fresh;
  for (const auto& change : changes) {
    const auto values = values_for(tag, change);
    if (!tag.encode && values != change.after) continue;  // it keeps its own
    const auto entries = encoded_by(tag, change.field, values);
    std::erase_if(tag.entries, [&](const Entry& entry) { return entry.field == change.field; });
    fresh.insert(fresh.end(), entries.begin(), entries.end());
    tag.fields.erase(change.field);
    if (!entries.empty()) tag.fields[change.field] = values;
  }
  // At the front, they are found even by readers that stop at a damaged entry.
  insert(tag.entries, 0, fresh);
  tag.present = true;
  tag.fate = Fate::rewritten;
}

void remove_obstacles(Tag& tag) {
  if (std::erase_if(tag.entries, [](const Entry& entry) { return entry.field == obstacle; }) == 0) return;
  if (tag.entries.empty()) tag.fields.clear();
  tag.fate = Fate::rewritten;
}

/// The first tag of the view that takes new values.
Tag* writable_in(const View& view, Layout& layout) {
  for (const auto i : view) {
    if (layout.tags[i].encode) return &layout.tags[i];
  }
  return nullptr;
}

/// Each tag that gets the values can turn a player to it, so this goes on until all are served.
void put_where_players_look(Layout& layout, std::span<const Change> changes) {
  const auto any_change = [&](auto test) { return std::ranges::any_of(changes, test); };
  std::set<const Tag*> done;
  const auto put = [&](Tag& tag) {
    put_values(tag, changes);
    done.insert(&tag);
  };
  for (auto& tag : layout.tags) {
    remove_obstacles(tag);
    // An ID3v1 tag has too few genres to follow along, unless a player depends on it, or its genre would show
    // once the field is emptied.
    const bool is_stale = any_change([&](const Change& one) {
      return holds(tag, one.field) && (tag.format != Format::id3v1 || one.after.empty());
    });
    if (is_stale || &tag == &layout.tags.front()) put(tag);
  }
  for (bool served = false; !served;) {
    served = true;
    for (const auto player : players) {
      auto* tag = writable_in(view_of(player, layout), layout);
      if (!tag || done.contains(tag)) continue;
      const auto matters = [&](const Change& one) {
        return holds(*tag, one.field) || !encoded_by(*tag, one.field, one.after).empty();
      };
      if (!any_change(matters)) continue;
      put(*tag);
      served = false;
    }
  }
}

/// For each tag, copies of the fields that it now hides from a player.
std::vector<Entries> copies_of_hidden(Layout& layout, const Layout& old, std::span<const Change> changes) {
  std::vector<Entries> copies(layout.tags.size());
  for (const auto player : players) {
    const auto view = view_of(player, layout);
    auto* tag = writable_in(view, layout);
    if (!tag || tag->fate == Fate::kept) continue;
    const auto index = tag - layout.tags.data();
    std::set<std::string> copied;
    for (const auto& entry : copies[index]) copied.insert(entry.field);
    for (const auto hidden : view_of(player, old)) {
      if (std::ranges::count(view, hidden) > 0) continue;
      for (const auto& [field, texts] : old.tags[hidden].fields) {
        if (old.tags[index].fields.contains(field) || !copied.insert(field).second) continue;
        // A changed field's copy is never written. It is for undo, in case the tag has to stay.
        const auto entries = encoded_by(*tag, field, texts);
        insert(copies[index], std::ssize(copies[index]), entries);
        if (!touches(changes, field)) insert(tag->entries, std::ssize(tag->entries), entries);
      }
    }
  }
  return copies;
}

Former::State state_of(const Tag& old, const Entries& copies, std::span<const Change> changes) {
  auto entries = old.entries;
  entries.push_back({.field = divider});
  entries.insert(entries.end(), copies.begin(), copies.end());
  Former::State state{
      .kind = old.kind, .missing = old.present ? 0 : 1 + old.missing_parents, .digest = digest_of(entries)};
  for (std::int64_t i = 0; i < std::ssize(entries); ++i) {
    const auto& field = entries[i].field;
    if (field == divider || field == obstacle || touches(changes, field))
      state.removed.push_back({i, entries[i]});
  }
  return state;
}

bool lists(const Former::State& state, const std::string& field) {
  return std::ranges::any_of(state.removed,
                             [&](const Former::Removed& one) { return one.entry.field == field; });
}

/// Version 0.1 left these entries alone. Its states are known by having no divider.
bool is_beyond(const Former::State& state, const Tag& tag, const Entry& entry) {
  if (lists(state, divider)) return false;
  if (tag.format == Format::info) return !entry.bytes.starts_with("IGNR");
  return tag.format == Format::id3v2 && (entry.bytes.starts_with("GRP1") || entry.bytes.starts_with("GP1"));
}

void restore(Tag& tag, const Former::State& state, std::span<const Change> changes) {
  auto& entries = tag.entries;
  std::erase_if(entries, [&](const Entry& entry) {
    if (entry.field == obstacle) return lists(state, obstacle);
    return touches(changes, entry.field) && !is_beyond(state, tag, entry);
  });
  for (const auto& [position, entry] : state.removed) {
    if (entry.field == obstacle || entry.field == divider || touches(changes, entry.field))
      insert(entries, position, {entry});
  }
  // The copies go, and the tag too if it is new, unless someone has edited it since.
  const bool is_as_it_was = digest_of(entries) == state.digest;
  const auto copies = std::ranges::find(entries, divider, &Entry::field);
  if (copies != entries.end()) entries.erase(copies, is_as_it_was ? entries.end() : copies + 1);
  tag.fate = Fate::rewritten;
  if (is_as_it_was && state.missing > 0) {
    entries.clear();
    tag.fate = Fate::removed;
    tag.missing_parents = state.missing - 1;
  }
}

/// Whether another program has carried the written values to this tag, which the write did not know.
bool has_inherited(const Tag& tag, std::span<const Change> changes) {
  return std::ranges::any_of(changes, [&](const Change& change) {
    if (change.field.starts_with(provenance_of(""))) return holds(tag, change.field);
    const auto values = values_of(tag.fields, change.field);
    return tag.format == Format::id3v1 && change.after.empty() && !values.empty() &&
           has_all(change.before, values);
  });
}

}  // namespace

bool touches(std::span<const Change> changes, std::string_view field) {
  return std::ranges::count(changes, field, &Change::field) > 0;
}

std::vector<Former::State> write_entries(Layout& layout, const Layout& old, std::span<const Change> changes) {
  put_where_players_look(layout, changes);
  const auto copies = copies_of_hidden(layout, old, changes);
  const auto read = best_fields(old);
  std::vector<Former::State> states;
  for (std::size_t i = 0; i < layout.tags.size(); ++i) {
    if (layout.tags[i].fate == Fate::kept) continue;
    for (const auto& entry : old.tags[i].entries) {
      if (touches(changes, entry.field) && is_unread(entry, read)) {
        throw Error(fmt::format("its {} field holds something that cannot be read", entry.field));
      }
    }
    states.push_back(state_of(old.tags[i], copies[i], changes));
  }
  return states;
}

void restore_entries(Layout& layout, std::span<const Change> changes, std::span<const Former::State> states) {
  for (auto& tag : layout.tags) {
    const auto state = std::ranges::find(states, tag.kind, &Former::State::kind);
    const bool is_own = &tag == &layout.tags.front();
    if (state != states.end() && (tag.present || is_own)) {
      restore(tag, *state, changes);
    } else if (is_own || has_inherited(tag, changes)) {
      tag.fields.clear();  // none of its values is its own to keep
      put_values(tag, changes);
    }
  }
}

}  // namespace earmark::tagfile
