#include <algorithm>

#include "tagfile/mp4_atoms.hpp"
#include "tagfile/recording_bytes.hpp"

/// An MP4's audio is the samples of its sound track. In an ordinary file those fill the mdat atoms, and the
/// index need not be read. Chapters and video share those atoms, and a remux interleaves them anew.
namespace earmark::tagfile {
namespace {

/// The contents of the atoms of one type. One that is cut short keeps what there is.
std::vector<Range> atoms_named(const Source& file, Range range, std::string_view type) {
  std::vector<Range> found;
  for (const auto& atom : mp4::atoms_from(file, range)) {
    if (atom.type == type)
      found.push_back(from_to(atom.content.at, std::min(atom.content.end(), range.end())));
  }
  return found;
}

Range atom_at(const Source& file, Range range, std::initializer_list<std::string_view> path) {
  for (const auto type : path) {
    const auto found = atoms_named(file, range, type);
    if (found.empty()) throw_damaged();
    range = found.front();
  }
  return range;
}

/// Where a track's chunks are, by its sample table (ISO 14496-12, 8.7).
std::vector<Range> chunks_of(const Source& file, Range track) {
  const auto table = atom_at(file, track, {"mdia", "minf", "stbl"});
  const auto read = [&](std::string_view type) {
    const auto atom = atom_at(file, table, {type});
    return file.read(atom.at, atom.length);
  };
  const int offset_width = atoms_named(file, table, "co64").empty() ? 4 : 8;
  const auto offsets = read(offset_width == 4 ? "stco" : "co64");
  const auto sizes = read("stsz");
  const auto runs = read("stsc");  // each gives its first chunk, from 1, and the samples in a chunk
  constexpr Offset entries_at = 8, sizes_at = 12, run_length = 12;
  const auto common_size = big_endian(sizes, 4, 4);

  std::vector<Range> chunks;
  Offset run = entries_at;
  Offset sample = 0;
  for (Offset chunk = 0; chunk < big_endian(offsets, 4, 4); ++chunk) {
    const auto next_run = run + run_length;
    if (next_run < std::ssize(runs) && big_endian(runs, next_run, 4) == chunk + 1) run = next_run;
    const auto count = big_endian(runs, run + 4, 4);
    if (common_size > 0 && count > file.size() / common_size) throw_damaged();
    auto length = common_size * count;
    for (Offset i = 0; common_size == 0 && i < count; ++i)
      length += big_endian(sizes, sizes_at + 4 * sample++, 4);
    chunks.push_back({big_endian(offsets, entries_at + chunk * offset_width, offset_width), length});
  }
  return chunks;
}

}  // namespace

AudioBytes mp4_audio_bytes(const Source& file, Range content) {
  const auto tracks = atoms_named(file, atom_at(file, content, {"moov"}), "trak");
  if (tracks.size() > 1) {
    const auto sound = std::ranges::find_if(tracks, [&](Range track) {
      return file.peek(atom_at(file, track, {"mdia", "hdlr"}).at + 8, 4) == "soun";
    });
    if (sound == tracks.end()) throw_damaged();
    // A fragmented file lists no chunks here.
    if (auto chunks = chunks_of(file, *sound); !chunks.empty()) return {.ranges = std::move(chunks)};
  }
  return {.ranges = atoms_named(file, content, "mdat")};
}

}  // namespace earmark::tagfile
