#include <algorithm>
#include <optional>

#include "tagfile/comments.hpp"

namespace earmark::tagfile {
namespace {

constexpr int stream_info_type = 0;
constexpr int padding_type = 1;
constexpr int comments_type = 4;
constexpr int cue_sheet_type = 5;
constexpr int last_flag = 0x80;
constexpr Offset longest_block = (1 << 24) - 1;
constexpr Offset cue_tracks_at = 395;  // their count takes in the lead-out

struct Block {
  int type = 0;
  Range content;
  bool last = false;

  Range whole() const { return {content.at - 4, content.length + 4}; }
};

/// A block of comments. The format allows one, but some taggers add another.
struct Holder {
  Block block;
  Comments comments;
};

std::string header(int type, bool last, Offset length) {
  return static_cast<char>(type | (last ? last_flag : 0)) + big_endian_bytes(length, 3);
}

std::vector<Block> blocks_of(const Source& file) {
  std::vector<Block> blocks;
  for (auto at = stream_start(file) + 4; blocks.empty() || !blocks.back().last;
       at = blocks.back().content.end()) {
    const auto bytes = file.read(at, 4);
    blocks.push_back({.type = bytes[0] & ~last_flag & 0xff,
                      .content = {at + 4, big_endian(bytes, 1, 3)},
                      .last = (bytes[0] & last_flag) != 0});
    // Stream information comes first, and only there.
    if ((blocks.size() == 1) != (blocks.back().type == stream_info_type) ||
        blocks.back().content.end() > file.size()) {
      throw_damaged();
    }
  }
  return blocks;
}

}  // namespace

Layout flac_layout(const Source& file) {
  const auto blocks = blocks_of(file);
  const auto first = [&](int type) {
    const auto found = std::ranges::find(blocks, type, &Block::type);
    return found == blocks.end() ? std::nullopt : std::optional(*found);
  };
  const auto info = blocks.front();
  const auto padding = first(padding_type);
  const auto cue = first(cue_sheet_type);

  Layout layout{.body = {{0, info.whole().at}, info.content}};
  layout.has_cue_sheet = cue && cue->content.length > cue_tracks_at &&
                         big_endian(file.read(cue->content.at + cue_tracks_at, 1), 0, 1) > 2;
  std::vector<Holder> holders;
  for (const auto& block : blocks) {
    if (block.type == comments_type) {
      holders.push_back({block, Comments(file.read(block.content.at, block.content.length))});
    } else if (block.type != stream_info_type && block.type != padding_type) {
      layout.body.push_back(block.whole());
    }
  }
  layout.body.push_back(from_to(blocks.back().content.end(), file.size()));
  if (holders.empty()) {  // new comments go straight after the stream information
    const Block place{.type = comments_type, .content = {info.content.end() + 4, -4}, .last = info.last};
    holders.push_back({place, Comments(std::string(8, '\0'))});
    holders[0].comments.tag.present = false;
  }
  for (auto& holder : holders) {
    layout.invariants += holder.comments.vendor + holder.comments.rest;
    layout.tags.push_back(std::move(holder.comments.tag));
    // FFmpeg and MPD add the blocks up, so values go only to the first.
    if (layout.tags.size() > 1) layout.tags.back().encode = nullptr;
  }

  layout.render = [=](const auto& tags, Offset growth) {
    // Comments leave only from straight after the stream information, as only that block's flag is open to
    // change.
    const auto& own = holders[0].block;
    const bool after_info = own.whole().at == info.content.end();
    const bool leaving = tags[0].fate == Fate::removed && after_info;
    Splices splices;
    for (std::size_t i = 0; i < holders.size(); ++i) {
      const auto& block = holders[i].block;
      const auto bytes = holders[i].comments.render(tags[i]);
      splices.push_back({block.whole(), header(comments_type, block.last, std::ssize(bytes)) + bytes});
    }
    if (leaving) splices[0].bytes.clear();
    if (after_info) {
      splices.push_back(
          {{info.whole().at, 4}, header(stream_info_type, leaving && own.last, info.content.length)});
    }
    if (padding) {
      const auto length =
          std::clamp<Offset>(padding->content.length + growth - growth_of(splices), 0, longest_block);
      splices.push_back(
          {padding->whole(), header(padding_type, padding->last, length) + std::string(length, '\0')});
    }
    return splices;
  };
  return layout;
}

}  // namespace earmark::tagfile
