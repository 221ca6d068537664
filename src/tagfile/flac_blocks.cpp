#include "tagfile/flac_blocks.hpp"

namespace earmark::tagfile::flac {

std::vector<Block> blocks_at(const Source& file, Offset start) {
  std::vector<Block> blocks;
  for (auto at = start + 4; blocks.empty() || !blocks.back().last; at = blocks.back().content.end()) {
    const auto bytes = file.read(at, 4);
    blocks.push_back({.type = bytes[0] & ~last_flag & 0xff,
                      .content = {at + 4, big_endian(bytes, 1, 3)},
                      .last = (bytes[0] & last_flag) != 0});
    if (blocks.back().content.end() > file.size()) throw_damaged();
  }
  return blocks;
}

}  // namespace earmark::tagfile::flac
