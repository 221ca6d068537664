#pragma once

#include <vector>

#include "tagfile/source.hpp"

/// The atoms of an MP4 file. Stored fingerprints of recordings depend on how they are read.
namespace earmark::tagfile::mp4 {

struct Atom {
  std::string type;
  Range whole;
  Range content;
  Range size;  ///< empty if the atom runs to the end of the file without saying how far that is
};

/// The atoms that follow one another from the start of `range`. The last may run past its end.
std::vector<Atom> atoms_from(const Source& file, Range range);

}  // namespace earmark::tagfile::mp4
