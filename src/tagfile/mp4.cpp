#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tagfile/layout.hpp"

namespace earmark::tagfile {
namespace {

using namespace std::string_literals;

constexpr std::array<std::string_view, 4> path_to_items = {"moov", "udta", "meta", "ilst"};
constexpr std::array<std::string_view, 7> paths_to_pointers = {"trak", "mdia", "minf", "stbl",
                                                               "moof", "traf", "mfra"};
constexpr int deepest = 8;
const auto zeros = "\0\0\0\0"s;
const auto itunes = zeros + "com.apple.iTunes";

struct Atom {
  std::string type;
  Range whole, content;
  Range size;  ///< empty if the atom runs to the end of the file without saying how far that is
};

/// A table of positions in the file, which move when the tags before them grow.
struct Pointers {
  Range table;
  int stride = 0, width = 0, first = 0;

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
  std::vector<Atom> atoms;
  for (auto at = range.at; at + 8 <= range.end(); at = atoms.back().whole.end()) {
    const auto header = file.peek(at, 16);
    const auto stated = big_endian(header, 0, 4);
    const Range size = stated == 1 ? Range{at + 8, 8} : Range{at, stated == 0 ? 0 : 4};
    const auto length = stated == 1 ? big_endian(header, 8, 8) : stated == 0 ? file.size() - at : stated;
    const Offset skip = stated == 1 ? 16 : 8;
    if (length < skip || at + length > range.end() || header.substr(4, 4) == zeros) break;
    atoms.push_back({header.substr(4, 4), {at, length}, {at + skip, length - skip}, size});
  }
  return atoms;
}

Pointers pointers_in(const Source& file, const Atom& atom) {
  const auto head = file.peek(atom.content.at, 12);
  const auto from = [&](Offset skip) { return Range{atom.content.at + skip, atom.content.length - skip}; };
  if (atom.type == "stco") return {from(8), 4, 4};
  if (atom.type == "co64") return {from(8), 8, 8};
  if (atom.type == "tfhd" && (big_endian(head, 0, 4) & 1) != 0) return {{from(8).at, 8}, 8, 8};
  if (atom.type != "tfra") return {};
  const int width = big_endian(head, 0, 1) == 1 ? 8 : 4, others = static_cast<int>(big_endian(head, 11, 1));
  return {from(16), 2 * width + 3 + (others >> 4 & 3) + (others >> 2 & 3) + (others & 3), width, width};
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

Entries items_for(const std::string& field, const Values& values) {
  const auto type = native_name(field, &NativeNames::mp4, "----");
  auto content = type == "----" ? atom_bytes("mean", itunes) + atom_bytes("name", zeros + field) : "";
  for (const auto& value : values) content += atom_bytes("data", big_endian_bytes(1, 4) + zeros + value);
  return {{field, atom_bytes(type, content)}};
}

/// The items inside the last `levels` atoms of the path to them.
std::string wrapped(std::string bytes, int levels) {
  const auto handler = atom_bytes("hdlr", zeros + zeros + "mdirappl" + std::string(9, '\0'));
  for (auto type = path_to_items.rbegin(); levels > 0; ++type, --levels) {
    bytes = atom_bytes(*type, *type == "meta" ? zeros + handler + bytes : bytes);
  }
  return bytes;
}

/// One pass over the tree of atoms.
struct Survey {
  const Source& file;
  Layout layout{.tags = {{.kind = "mp4", .encode = items_for}}};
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

  void visit(const Atom& atom, std::size_t depth, bool on_path) {
    const bool in_meta = on_path && depth == 3;
    if (in_meta && atom.type == "keys") throw Error("its tags are QuickTime's, which Earmark cannot write");
    if (on_path && path.size() == depth && atom.type == path_to_items[depth]) {
      path.push_back(atom);
      const Offset skip = atom.type == "meta" && file.peek(atom.content.at, 4) == zeros ? 4 : 0;  // a version
      walk({atom.content.at + skip, atom.content.length - skip}, depth + 1, true);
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

Layout mp4_layout(const Source& file) {
  Survey survey{file};
  survey.walk({0, file.size()}, 0, true);
  if (survey.path.empty()) throw_damaged();
  auto layout = std::move(survey.layout);
  const auto missing = static_cast<int>(path_to_items.size() - survey.path.size());
  layout.tags[0].missing = missing;

  // A pointer must keep its distance from the start of the file, or from the end of the movie atom.
  const auto movie = survey.path[0].whole;
  for (const auto& pointers : survey.pointers) {
    pointers.for_each(file.read(pointers.table.at, pointers.table.length), [&](Offset, Offset target) {
      if (target > movie.at && target < movie.end()) throw Error("its audio lies inside its index");
      layout.frame += fmt::format("{} ", target <= movie.at ? -target : target - movie.end());
    });
  }

  layout.render = [=, &file, path = survey.path, items = survey.items, tables = survey.pointers](
                      const auto& tags, Offset) {
    // Of the atoms that are to be missing again, only those that hold nothing else go.
    auto kept = path.size();
    Splice change{items, wrapped(bytes_of(tags[0].entries), missing)};
    for (int level = 1; level <= tags[0].missing && missing == 0; ++level) {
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
