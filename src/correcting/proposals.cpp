#include "correcting/proposals.hpp"

#include <algorithm>
#include <tuple>

#include "earmark/examples.hpp"
#include "earmark/text.hpp"
#include "os/files.hpp"
#include "tagfile/placeholders.hpp"

namespace earmark::correcting {
namespace {

using word::Labels;

constexpr std::size_t shortest_with_slip = 6;  // letters; Trap is no slip for Trip
constexpr std::size_t rarity_of_slip = 3;      // the right spelling is at least this many times as common

constexpr std::string_view word_marks = " -._";
constexpr std::string_view list_marks = ",/|";  // which may stand between several genres

/// Short forms of single words, by label_key.
constexpr std::pair<std::string_view, std::string_view> short_words[] = {
    {"alt", "alternative"},  {"altern", "alternative"},   {"prog", "progressive"},   {"psych", "psychedelic"},
    {"trad", "traditional"}, {"contemp", "contemporary"}, {"instr", "instrumental"}, {"exp", "experimental"},
    {"elec", "electronic"},  {"electr", "electronic"}};

/// Other names for whole genres, by label_key.
constexpr std::pair<std::string_view, std::string_view> other_names[] = {
    {"dnb", "drumnbass"},     {"rhythmnblues", "rnb"},           {"randb", "rnb"},
    {"ost", "soundtrack"},    {"soundtracks", "soundtrack"},     {"originalsoundtrack", "soundtrack"},
    {"raphiphop", "hiphop"},  {"hiphoprap", "hiphop"},           {"hiphopnrap", "hiphop"},
    {"rapnhiphop", "hiphop"}, {"alternrock", "alternativerock"}, {"xmas", "christmas"}};

/// The parts between any of the separators, without the empty ones.
Labels parts_of(std::string text, std::string_view separators) {
  std::ranges::replace_if(
      text, [&](char c) { return separators.find(c) != std::string_view::npos; }, ';');
  return tagfile::split_values({&text, 1});
}

std::string in_full(std::string key, std::span<const std::pair<std::string_view, std::string_view>> forms) {
  const auto found = std::ranges::find(forms, key, [](const auto& form) { return form.first; });
  return found == forms.end() ? key : std::string(found->second);
}

/// A key under which the ways to write one genre meet.
std::string genre_key(const std::string& tag) {
  auto key = label_key(tag);
  Labels words;
  bool has_changed = false;
  for (const auto& word : parts_of(tag, word_marks)) {
    words.push_back(in_full(label_key(word), short_words));
    has_changed |= words.back() != label_key(word);
  }
  if (words.size() > 1 && words.back() == "music") {
    words.pop_back();
    has_changed = true;
  }
  if (has_changed) key = label_key(tagfile::joined(words, " "));
  return in_full(key, other_names);
}

bool has_short_form(const std::string& tag) {
  const auto is_short = [](const std::string& word) {
    return in_full(label_key(word), short_words) != label_key(word);
  };
  return in_full(label_key(tag), other_names) != label_key(tag) ||
         std::ranges::any_of(parts_of(tag, word_marks), is_short);
}

/// "Rock", and neither "rock" nor "ROCK".
bool is_capitalised(const std::string& tag) {
  return tag[0] >= 'A' && tag[0] <= 'Z' &&
         std::ranges::any_of(tag, [](char c) { return c >= 'a' && c <= 'z'; });
}

bool is_placeholder(const std::string& tag) {
  const auto key = label_key(tag);
  const bool is_address =
      tag.find("://") != std::string::npos || key.starts_with("www") || tag.ends_with(".com");
  const bool is_unfit = failure_of([&] { word::as_label(tag); }).has_value();
  return is_address || is_unfit || tagfile::without_placeholders("GENRE", {tag}).empty();
}

/// Whether one letter after the first is added, left out, changed, or swapped with the next.
bool is_slip_for(std::string_view slip, std::string_view right) {
  const auto is_plain = [](std::string_view key) {
    return std::ranges::all_of(key, [](char c) { return c >= 'a' && c <= 'z'; });
  };
  if (right.size() < shortest_with_slip || slip == right || slip[0] != right[0]) return false;
  const auto [a, b] = std::ranges::mismatch(slip, right);
  const std::string_view x(a, slip.end());
  const std::string_view y(b, right.end());
  const auto rest = [](std::string_view text, std::size_t from) {
    return text.substr(std::min(from, text.size()));
  };
  const bool is_swap =
      x.size() > 1 && y.size() > 1 && x[0] == y[1] && x[1] == y[0] && rest(x, 2) == rest(y, 2);
  const bool is_one_edit = rest(x, 1) == y || x == rest(y, 1) || rest(x, 1) == rest(y, 1) || is_swap;
  return is_one_edit && is_plain(slip) && is_plain(right);
}

/// The tags that share a genre_key.
struct Group {
  std::string name;
  std::size_t tracks = 0;
  bool is_listed = false;  ///< the name is from the person's list
};

class Proposer {
 public:
  Proposer(const TagCounts& counts, const word::List& list) : list_(list) {
    // A name in full and in one piece beats the others, and then the commoner, and then one with capitals.
    const auto merit = [&](const std::string& tag) {
      return std::tuple(!has_short_form(tag), parts_of(tag, list_marks).size() == 1, counts.at(tag),
                        is_capitalised(tag));
    };
    for (const auto& [tag, count] : counts) {
      if (is_placeholder(tag)) continue;
      auto& group = groups_[genre_key(tag)];
      group.tracks += count;
      if (group.name.empty() || merit(tag) > merit(group.name)) group.name = tag;
    }
    for (const auto& row : list.rows()) {
      const auto* meaning = list.meaning_of(row.from);
      if (meaning == nullptr || meaning->empty()) continue;
      auto& group = groups_[genre_key(row.from)];
      if (!group.is_listed)
        group = {.name = tagfile::joined(*meaning), .tracks = group.tracks, .is_listed = true};
    }
  }

  GenreRow row_for(const std::string& tag) const {
    if (const auto* meaning = list_.meaning_of(tag)) return {.from = tag, .to = tagfile::joined(*meaning)};
    if (is_placeholder(tag)) return {.from = tag, .note = "placeholder"};
    auto row = proposal_for(tag);
    if (row.to == tag) row.note = list_.empty() ? "" : "not on your list";
    return row;
  }

 private:
  const Group* group_of(const std::string& tag) const {
    const auto found = groups_.find(genre_key(tag));
    return found == groups_.end() ? nullptr : &found->second;
  }

  GenreRow proposal_for(const std::string& tag) const {
    const auto key = genre_key(tag);
    const auto& group = groups_.at(key);
    const auto parts = parts_of(group.name, list_marks);
    if (!group.is_listed && parts.size() > 1) {
      const auto* turned = parts.size() == 2 ? group_of(parts[1] + ' ' + parts[0]) : nullptr;
      if (turned != nullptr && turned != &group && parts_of(turned->name, list_marks).size() == 1) {
        return {.from = tag, .to = turned->name, .note = "another order"};
      }
      Labels names;
      for (const auto& part : parts) {
        if (const auto* known = group_of(part)) names.push_back(known->name);
      }
      if (names.size() == parts.size())
        return {.from = tag, .to = tagfile::joined(tagfile::split_values(names)), .note = "several genres"};
    }
    for (const auto& [other_key, other] : groups_) {
      const bool is_likelier = other.is_listed || other.tracks >= rarity_of_slip * group.tracks;
      if (!group.is_listed && is_likelier && !key.empty() && is_slip_for(key, other_key)) {
        return {.from = tag, .to = other.name, .note = "perhaps a slip"};
      }
    }
    return {.from = tag, .to = group.name, .note = "another spelling"};
  }

  const word::List& list_;
  std::map<std::string, Group> groups_;  ///< by genre_key
};

}  // namespace

GenreList propose_list(const TagCounts& counts, const word::List& list) {
  const Proposer proposer(counts, list);
  GenreList rows;
  std::map<std::string, std::size_t> totals;
  for (const auto& [tag, count] : counts) {
    auto& row = rows.emplace_back(proposer.row_for(tag));
    row.tracks = count;
    totals[row.to] += count;
  }
  for (const auto& row : list.rows()) {
    if (!counts.contains(row.from)) rows.push_back(proposer.row_for(row.from));
  }
  // The commonest genres first, each with its tags together, and the placeholders last.
  std::ranges::stable_sort(rows, [&](const GenreRow& a, const GenreRow& b) {
    return std::tuple(a.to.empty(), totals[b.to], a.to, b.tracks) <
           std::tuple(b.to.empty(), totals[a.to], b.to, a.tracks);
  });
  return rows;
}

}  // namespace earmark::correcting
