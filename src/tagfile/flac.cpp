#include <algorithm>
#include <optional>

#include "tagfile/comments.hpp"

namespace earmark::tagfile {
namespace {

constexpr int padding_type = 1, comments_type = 4, cue_sheet_type = 5, last_flag = 0x80;
constexpr Offset cue_tracks_at = 395;  // their count takes in the lead-out

struct Block {
  int type = 0;
  Range content;
  bool last = false;

  Range whole() const { return {content.at - 4, content.length + 4}; }
};

std::string header(int type, bool last, Offset length) {
  return static_cast<char>(type | (last ? last_flag : 0)) + big_endian_bytes(length, 3);
}

std::vector<Block> blocks_of(const Source& file) {
  std::vector<Block> blocks;
  for (auto at = stream_start(file) + 4; blocks.empty() || !blocks.back().last;
       at = blocks.back().content.end()) {
    const auto bytes = file.read(at, 4);
    blocks.push_back(
        {bytes[0] & ~last_flag & 0xff, {at + 4, big_endian(bytes, 1, 3)}, (bytes[0] & last_flag) != 0});
    // Stream information comes first, and only there.
    if ((blocks.size() == 1) != (blocks.back().type == 0) || blocks.back().content.end() > file.size()) {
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
  const auto old = first(comments_type), padding = first(padding_type);
  const Comments comments(old ? file.read(old->content.at, old->content.length) : std::string(8, '\0'));

  Layout layout{.tags = {comments.tag}, .body = {{0, info.whole().at}, info.content}};
  layout.frame = comments.vendor + comments.rest;
  layout.tags[0].missing = !old;
  const auto cue = first(cue_sheet_type);
  layout.has_cue_sheet = cue && cue->content.length > cue_tracks_at &&
                         big_endian(file.read(cue->content.at + cue_tracks_at, 1), 0, 1) > 2;
  for (const auto& block : blocks) {
    const bool edited =
        block.type == 0 || block.type == padding_type || (old && block.content.at == old->content.at);
    if (!edited) layout.body.push_back(block.whole());
  }
  layout.body.push_back({blocks.back().content.end(), file.size() - blocks.back().content.end()});

  layout.render = [=](const auto& tags, Offset growth) {
    // New comments go straight after the stream information. They leave only from there, as only that block's
    // flag is open to change.
    const Block place = old.value_or(Block{comments_type, {info.content.end() + 4, -4}, info.last});
    const bool after_info = place.whole().at == info.content.end(),
               leaving = tags[0].missing > 0 && after_info;
    const auto bytes = comments.render(tags[0]);
    Splices splices{
        {place.whole(), leaving ? "" : header(comments_type, place.last, std::ssize(bytes)) + bytes}};
    if (after_info)
      splices.push_back({{info.whole().at, 4}, header(0, leaving && place.last, info.content.length)});
    if (padding) {
      const auto length = std::max<Offset>(padding->content.length + growth - growth_of(splices), 0);
      splices.push_back(
          {padding->whole(), header(padding_type, padding->last, length) + std::string(length, '\0')});
    }
    return splices;
  };
  return layout;
}

}  // namespace earmark::tagfile
