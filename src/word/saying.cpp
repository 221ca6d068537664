#include "word/saying.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/replaced.hpp"
#include "earmark/error.hpp"
#include "earmark/examples.hpp"
#include "earmark/key.hpp"
#include "earmark/text.hpp"
#include "tagfile/tempo_key.hpp"

namespace earmark::word {
namespace {

constexpr std::size_t longest_label = 1000;  // bytes
constexpr double slowest_tempo = 20;
constexpr double fastest_tempo = 999;
constexpr double same_tempo = 0.04;  // the share by which two may differ, as in the usual measure of accuracy
constexpr std::size_t most_values = 1000;  // in one saying
constexpr std::string_view negation = "not ";
constexpr std::string_view no_break_space = "\u00a0";
constexpr std::string_view greek_question_mark = "\u037e";

struct Names {
  std::string_view part, answer, field;
};

/// In the order of the parts.
constexpr Names names[] = {{.part = "genre", .answer = "genre", .field = "GENRE"},
                           {.part = "mood", .answer = "mood", .field = "MOOD"},
                           {.part = "bpm", .answer = "tempo", .field = "BPM"},
                           {.part = "key", .answer = "key", .field = "INITIALKEY"},
                           {.part = "tag", .answer = "genre", .field = "GENRE"}};

bool is_word(std::string_view text, std::string_view lower_case) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; };
  return std::ranges::equal(text, lower_case, {}, lower);
}

bool is_none(std::string_view text) { return is_word(text, "none") || is_word(text, "(none)"); }

bool is_negation(std::string_view text) { return is_word(text.substr(0, negation.size()), negation); }

bool is_quoted(std::string_view text) {
  return text.size() > 2 && text.starts_with('"') && text.ends_with('"');
}

std::string value_in(Part part, std::string_view text) {
  if (part == Part::bpm) {
    const auto tempo = tempo_in(text);
    if (tempo) return fmt::format("{:g}", std::round(100 * *tempo) / 100);
    throw Error(fmt::format("\"{}\" is not a tempo from {} to {} BPM", text, slowest_tempo, fastest_tempo));
  }
  if (part == Part::key) {
    if (const auto key = Key::parse(text)) return key->name();
    throw Error(fmt::format("\"{}\" is not a key, such as F#m, Eb or 8A", text));
  }
  return as_label(is_quoted(text) ? text.substr(1, text.size() - 2) : text);
}

void add_once(Labels& labels, std::string label) {
  if (!has_label(labels, label)) labels.push_back(std::move(label));
}

/// In quotes if it would be read as something else.
std::string spelt(const std::string& label) {
  const bool is_special = is_none(label) || is_negation(label) || is_quoted(label) || is_word(label, "this");
  return is_special ? '"' + label + '"' : label;
}

}  // namespace

std::string_view name_of(Part part) { return names[static_cast<int>(part)].part; }
std::string_view answer_of(Part part) { return names[static_cast<int>(part)].answer; }
std::string_view field_of(Part part) { return names[static_cast<int>(part)].field; }

Saying parse(Part part, std::string_view text) {
  Saying saying;
  const auto items = tagfile::split_values(Labels{std::string(text)});
  if (items.size() > most_values)
    throw Error(fmt::format("it gives {} values, and the limit is {}", items.size(), most_values));
  for (const std::string_view item : items) {
    if (is_none(item)) {
      saying.none = true;
    } else if (is_negation(item)) {
      const auto value = trimmed(item.substr(negation.size()));
      add_once(saying.is_not, is_word(value, "this") ? std::string(present_answer) : value_in(part, value));
    } else {
      add_once(saying.is, value_in(part, item));
    }
  }
  const auto is_also_ruled_out = [&](const std::string& label) { return has_label(saying.is_not, label); };
  if ((saying.none && !saying.is.empty()) || std::ranges::any_of(saying.is, is_also_ruled_out)) {
    throw Error(fmt::format("\"{}\" contradicts itself", text));
  }
  if (saying.is.size() > 1 && (part == Part::bpm || part == Part::key)) {
    throw Error(fmt::format("\"{}\": a track has one {}", text, answer_of(part)));
  }
  return saying;
}

std::string to_text(const Saying& saying) {
  Labels items;
  if (saying.none) items.emplace_back("none");
  for (const auto& label : saying.is) items.push_back(spelt(label));
  for (const auto& label : saying.is_not) items.push_back(std::string(negation) + spelt(label));
  return tagfile::joined(items);
}

Saying after(Saying earlier, const Saying& later) {
  if (later.settles() || later.empty()) return later;
  std::erase_if(earlier.is, [&](const std::string& label) { return has_label(later.is_not, label); });
  for (const auto& label : later.is_not) add_once(earlier.is_not, label);
  return earlier;
}

bool has_label(const Labels& labels, std::string_view label) {
  return !labels.empty() && std::ranges::count(labels, label_key(label), label_key) > 0;
}

bool rules_out(const Saying& saying, Part part, std::string_view value) {
  if (saying.is_not.empty()) return false;
  if (part == Part::key) {
    const auto key = Key::parse(value);
    return key && std::ranges::count(saying.is_not, key->name()) > 0;
  }
  if (part != Part::bpm) return has_label(saying.is_not, value);
  const auto tempo = tempo_in(value);
  return tempo && std::ranges::any_of(saying.is_not, [&](const std::string& wrong) {
           return std::abs(tempo_in(wrong).value_or(0) - *tempo) <= same_tempo * *tempo;
         });
}

std::optional<double> tempo_in(std::string_view text) {
  const auto tempo = tagfile::stated_bpm(text);
  return tempo >= slowest_tempo && tempo <= fastest_tempo ? tempo : std::nullopt;
}

std::string as_label(std::string_view text) {
  auto label = replaced(composed(trimmed(text)), no_break_space, " ");
  label = replaced(label, ";", greek_question_mark);  // which NFC has turned into the separator of labels
  if (label.empty()) throw Error("a label is blank");
  if (label.size() > longest_label) {
    throw Error(fmt::format("a label is over the limit of {} bytes", longest_label));
  }
  if (printable(label) != label) throw Error(fmt::format("\"{}\" is not one line of UTF-8 text", label));
  return label;
}

}  // namespace earmark::word
