#include <algorithm>
#include <optional>

#include "tagfile/comments.hpp"
#include "tagfile/flac_blocks.hpp"

namespace earmark::tagfile {
namespace {

using namespace flac;

constexpr Offset longest_block = (1 << 24) - 1;

/// A block of comments. The format allows one, but some taggers add another.
struct Holder {
  Block block;
  Comments comments;
};

std::string header(int type, bool last, Offset length) {
  return static_cast<char>(type | (last ? last_flag : 0)) + big_endian_bytes(length, 3);
}

std::vector<Block> blocks_of(const Source& file) {
  auto blocks = blocks_at(file, stream_start(file));
  // Stream information comes first, and only there.
  if (blocks[0].type != stream_info_type || std::ranges::count(blocks, stream_info_type, &Block::type) > 1) {
    throw_damaged();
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

  Layout layout{.body = {{0, info.whole().at}, info.content}};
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
