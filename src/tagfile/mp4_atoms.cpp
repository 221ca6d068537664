#include "tagfile/mp4_atoms.hpp"

namespace earmark::tagfile::mp4 {

std::vector<Atom> atoms_from(const Source& file, Range range) {
  std::vector<Atom> atoms;
  for (auto at = range.at; at + 8 <= range.end(); at = atoms.back().whole.end()) {
    const auto header = file.peek(at, 16);
    auto length = big_endian(header, 0, 4);
    Range size{at, 4};
    Offset skip = 8;
    if (length == 0) {  // to the end of the file
      length = file.size() - at;
      size.length = 0;
    } else if (length == 1) {  // a longer size follows
      length = big_endian(header, 8, 8);
      size = {at + 8, 8};
      skip = 16;
    }
    if (length < skip || header.substr(4, 4) == std::string(4, '\0')) break;
    atoms.push_back({.type = header.substr(4, 4),
                     .whole = {at, length},
                     .content = {at + skip, length - skip},
                     .size = size});
  }
  return atoms;
}

}  // namespace earmark::tagfile::mp4
