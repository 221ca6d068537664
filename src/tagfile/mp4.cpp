#include <algorithm>
#include <array>
#include <charconv>

#include "base/encoding.hpp"
#include "tagfile/layout.hpp"
#include "tagfile/mp4_atoms.hpp"
#include "tagfile/taglib.hpp"
#include "tagfile/tempo_key.hpp"

namespace earmark::tagfile {
namespace {

using namespace std::string_literals;
using mp4::Atom;

constexpr std::array<std::string_view, 4> path_to_items = {"moov", "udta", "meta", "ilst"};
constexpr std::array<std::string_view, 7> paths_to_pointers = {"trak", "mdia", "minf", "stbl",
                                                               "moof", "traf", "mfra"};
/// The sample formats of encrypted audio: FairPlay, Audible and Common Encryption.
constexpr std::array<std::string_view, 3> protected_formats = {"drms", "aavd", "enca"};
constexpr std::size_t user_data_depth = 2;
constexpr std::size_t meta_depth = 3;
constexpr int deepest = 8;
const auto zeros = "\0\0\0\0"s;
const auto itunes = zeros + "com.apple.iTunes";

/// A table of positions in the file, which move when the tags before them grow.
struct Pointers {
  Range table;
  int stride = 0;  ///< the length of a row
  int width = 0;   ///< of a pointer
  int first = 0;   ///< where it lies in its row

  template <class Visit>
  void for_each(std::string_view bytes, Visit visit) const {
    for (Offset at = first; at + width <= table.length; at += stride) visit(at, big_endian(bytes, at, width));
  }
};

std::string atom_bytes(std::string_view type, const std::string& content) {
  return big_endian_bytes(8 + std::ssize(content), 4) + std::string(type) + content;
}

/// The atoms that follow one another from the start of `range`, up to the first that does not fit.
std::vector<Atom> atoms_in(const Source& file, Range range) {
  auto atoms = mp4::atoms_from(file, range);
  if (!atoms.empty() && atoms.back().whole.end() > range.end()) atoms.pop_back();
  return atoms;
}

Pointers pointers_in(const Source& file, const Atom& atom) {
  const auto head = file.peek(atom.content.at, 12);
  const auto from = [&](Offset skip) { return Range{atom.content.at + skip, atom.content.length - skip}; };
  if (atom.type == "stco") return {.table = from(8), .stride = 4, .width = 4};
  if (atom.type == "co64") return {.table = from(8), .stride = 8, .width = 8};
  const bool has_base_offset = atom.type == "tfhd" && (big_endian(head, 0, 4) & 1) != 0;
  if (has_base_offset) return {.table = {from(8).at, 8}, .stride = 8, .width = 8};
  if (atom.type != "tfra") return {};
  // A row has a time, a pointer and three numbers, whose widths less one are packed in a byte.
  const int width = big_endian(head, 0, 1) == 1 ? 8 : 4;
  const auto packed = static_cast<int>(big_endian(head, 11, 1));
  const int numbers = 3 + (packed >> 4 & 3) + (packed >> 2 & 3) + (packed & 3);
  return {.table = from(16), .stride = 2 * width + numbers, .width = width, .first = width};
}

Entry entry_of(const Source& file, const Atom& item) {
  Entry entry{.bytes = file.read(item.whole.at, item.whole.length), .value_at = item.whole.length};
  const auto* names = std::ranges::find(native_names, item.type, &NativeNames::mp4);
  if (names != std::end(native_names)) entry.field = names->field;
  if (item.type == "gnre") entry.field = "GENRE";
  bool ours = false;
  for (const auto& part : atoms_in(file, item.content)) {
    const auto content = slice(entry.bytes, part.content.at - item.whole.at, part.content.length);
    if (part.type == "mean") ours = content == itunes;
    if (part.type == "name" && ours && content.size() > 4) entry.field = field_named(content.substr(4));
    if (part.type == "data") entry.value_at = std::min(entry.value_at, part.content.at - item.whole.at + 8);
  }
  return entry;
}

/// A track's or a disc's number, such as 3 or 3/12.
Entries number_item(const std::string& field, std::string_view type, std::string_view text) {
  std::uint16_t number = 0;
  std::uint16_t total = 0;
  const auto* end = text.data() + text.size();
  const auto* slash = std::from_chars(text.data(), end, number).ptr;
  if (slash != end) std::from_chars(slash + 1, end, total);
  const auto pair = big_endian_bytes(number, 4) + big_endian_bytes(total, 2) + "\0\0"s;
  return {{field, atom_bytes(type, atom_bytes("data", zeros + zeros + pair))}};
}

/// tmpo is a 16-bit integer. Nothing for a text that is none.
Entries tempo_item(const std::string& text) {
  constexpr int integer_type = 21;
  std::uint16_t bpm = 0;
  std::from_chars(text.data(), text.data() + text.size(), bpm);
  if (std::to_string(bpm) != text) return {};
  const auto data = big_endian_bytes(integer_type, 4) + zeros + big_endian_bytes(bpm, 2);
  return {{bpm_field, atom_bytes("tmpo", atom_bytes("data", data))}};
}

/// TagLib misreads a tmpo that is not 16 bits wide, and lets it hide the more exact free-form item.
void read_tempo(Tag& tag) {
  constexpr std::size_t widest_integer = 4;  // bytes
  Values texts;
  for (const auto& entry : tag.entries) {
    if (entry.field != bpm_field) continue;
    const auto value = entry.bytes.substr(std::min<std::size_t>(entry.value_at, entry.bytes.size()));
    if (entry.bytes.compare(4, 4, "tmpo") != 0) {
      texts.insert(texts.begin(), to_utf8(value));
    } else if (!value.empty() && value.size() <= widest_integer) {
      texts.push_back(std::to_string(big_endian(value, 0, static_cast<int>(value.size()))));
    }
  }
  if (!split_values(texts).empty()) tag.fields[bpm_field] = texts;
}

/// DJ programs look for these two names in lower case.
std::string free_form_name(const std::string& field) {
  if (field == key_field) return "initialkey";
  return field == energy_field ? "energylevel" : field;
}

Entries items_for(const std::string& field, const Values& values) {
  auto type = native_name(field, &NativeNames::mp4, "----");
  if (type == "tmpo") {
    if (auto items = tempo_item(joined(values)); !items.empty()) return items;
    type = "----";
  }
  if (type == "trkn" || type == "disk") return number_item(field, type, values.front());
  const auto text_type = big_endian_bytes(1, 4);
  std::string content;
  if (type == "----")
    content = atom_bytes("mean", itunes) + atom_bytes("name", zeros + free_form_name(field));
  for (const auto& value : values) content += atom_bytes("data", text_type + zeros + value);
  return {{field, atom_bytes(type, content)}};
}

/// The items inside the last `levels` atoms of the path to them.
std::string wrapped(std::string bytes, int levels) {
  const auto handler = atom_bytes("hdlr", zeros + zeros + "mdirappl" + std::string(9, '\0'));
  for (auto type = path_to_items.rbegin(); type != path_to_items.rbegin() + levels; ++type) {
    bytes = atom_bytes(*type, *type == "meta" ? zeros + handler + bytes : bytes);
  }
  return bytes;
}

/// One pass over the tree of atoms.
struct Survey {
  const Source& file;
  Purpose purpose;
  Layout layout{.tags = {{.format = Format::mp4, .kind = "mp4", .encode = items_for}}};
  Tag user_data{.format = Format::remarks, .kind = "quicktime"};
  std::vector<Atom> path;  ///< as much of the path to the items as is there
  Range items;             ///< where they are, or where the rest of the path would go
  std::vector<Pointers> pointers;

  void keep(Offset from, Offset to) { layout.body.push_back({from, to - from}); }

  void walk(Range range, std::size_t depth, bool on_path) {
    if (depth > deepest) throw_damaged();
    const auto atoms = atoms_in(file, range);
    const auto end = atoms.empty() ? range.at : atoms.back().whole.end();
    if (on_path) items = {end, 0};
    if (on_path && depth == path_to_items.size()) {
      items = {range.at, end - range.at};
      for (const auto& item : atoms) layout.tags[0].entries.push_back(entry_of(file, item));
    } else {
      for (const auto& atom : atoms) visit(atom, depth, on_path);
    }
    keep(end, range.end());
  }

  /// FFmpeg also reads text that stands beside the meta atom: a length, a language, and the text.
  void read_user_data(const Atom& atom) {
    const auto* names = std::ranges::find(native_names, atom.type, &NativeNames::mp4);
    if (names == std::end(native_names) || atom.type[0] != '\251' || atom.content.length < 4) return;
    const auto bytes = file.read(atom.content.at, atom.content.length);
    add_text(user_data.fields, std::string(names->field), to_utf8(bytes.substr(4, big_endian(bytes, 0, 2))));
  }

  void visit(const Atom& atom, std::size_t depth, bool on_path) {
    const bool in_meta = on_path && depth == meta_depth;
    if (in_meta && atom.type == "keys")
      layout.refusal = "its tags are QuickTime's, which Earmark cannot write";
    if (on_path && depth == user_data_depth) read_user_data(atom);
    if (atom.type == "stsd" &&
        std::ranges::count(protected_formats, file.peek(atom.content.at + 12, 4)) > 0) {
      layout.refusal = "it is copy-protected";
    }
    if (on_path && path.size() == depth && atom.type == path_to_items[depth]) {
      path.push_back(atom);
      const Offset skip = atom.type == "meta" && file.peek(atom.content.at, 4) == zeros ? 4 : 0;  // a version
      walk({atom.content.at + skip, atom.content.length - skip}, depth + 1, true);
    } else if (purpose == Purpose::reading) {
      return;
    } else if (std::ranges::count(paths_to_pointers, atom.type) > 0) {
      keep(atom.whole.at, atom.content.at);
      walk(atom.content, depth + 1, false);
    } else if (const auto found = pointers_in(file, atom); found.width > 0) {
      if (found.table.length < 0 || found.table.end() > atom.whole.end()) throw_damaged();
      pointers.push_back(found);
      keep(atom.whole.at, found.table.at);
      keep(found.table.end(), atom.whole.end());
    } else if (!in_meta || atom.type != "hdlr") {  // which comes and goes with the meta atom
      keep(atom.whole.at, atom.whole.end());
    }
  }
};

}  // namespace

Layout mp4_layout(const Source& file, Purpose purpose) {
  Survey survey{.file = file, .purpose = purpose};
  survey.walk({0, file.size()}, 0, true);
  if (survey.path.empty()) throw_damaged();
  auto layout = std::move(survey.layout);
  const auto missing = static_cast<int>(path_to_items.size() - survey.path.size());
  layout.tags[0].present = missing == 0;
  layout.tags[0].missing_parents = std::max(missing - 1, 0);
  layout.tags[0].fields = taglib_fields(file, Container::mp4).value_or(Fields{});
  read_tempo(layout.tags[0]);
  if (!survey.user_data.fields.empty()) layout.tags.push_back(survey.user_data);

  // A pointer must keep its distance from the start of the file, or from the end of the movie atom.
  const auto movie = survey.path[0].whole;
  for (const auto& pointers : survey.pointers) {
    pointers.for_each(file.read(pointers.table.at, pointers.table.length), [&](Offset, Offset target) {
      if (target > movie.at && target < movie.end()) throw Error("its audio lies inside its index");
      layout.invariants += std::to_string(target <= movie.at ? -target : target - movie.end()) + ' ';
    });
  }

  layout.render = [=, &file, path = survey.path, items = survey.items, tables = survey.pointers](
                      const auto& tags, Offset) {
    // Of the atoms that are to be missing again, only those that hold nothing else go.
    auto kept = path.size();
    Splice change{items, wrapped(bytes_of(tags[0].entries), missing)};
    const int leaving = tags[0].fate == Fate::removed && missing == 0 ? 1 + tags[0].missing_parents : 0;
    for (int level = 1; level <= leaving; ++level) {
      const auto whole = path[kept - 1].whole;
      if (whole.length != items.length + std::ssize(wrapped("", level))) break;
      change = {whole, ""};
      --kept;
    }
    Splices splices{change};
    for (std::size_t i = 0; i < kept; ++i) {
      if (path[i].size.length > 0)
        splices.push_back(added_to(file, path[i].size, Order::big, change.growth()));
    }
    for (const auto& pointers : tables) {
      auto bytes = file.read(pointers.table.at, pointers.table.length);
      pointers.for_each(bytes, [&](Offset at, Offset target) {
        if (target > movie.at)
          bytes.replace(at, pointers.width, big_endian_bytes(target + change.growth(), pointers.width));
      });
      splices.push_back({pointers.table, std::move(bytes)});
    }
    return splices;
  };
  return layout;
}

}  // namespace earmark::tagfile
