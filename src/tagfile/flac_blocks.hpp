#pragma once

#include <vector>

#include "tagfile/source.hpp"

/// The metadata blocks of a FLAC file (RFC 9639, section 8). Stored fingerprints of recordings depend on how
/// they are read.
namespace earmark::tagfile::flac {

constexpr int stream_info_type = 0;
constexpr int padding_type = 1;
constexpr int comments_type = 4;
constexpr int cue_sheet_type = 5;
constexpr int last_flag = 0x80;

struct Block {
  int type = 0;
  Range content;
  bool last = false;

  Range whole() const { return {content.at - 4, content.length + 4}; }
};

/// The blocks after the "fLaC" at `start`: one or more. Throws if the file ends within them.
std::vector<Block> blocks_at(const Source& file, Offset start);

}  // namespace earmark::tagfile::flac
