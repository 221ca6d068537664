#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "tagfile/layout.hpp"

/// Which of a file's tags each player shows. Few merge them: most take the first that is not empty, and they
/// differ in the order. The rules follow the source of FFmpeg 5.1, TagLib 1.13, mutagen 1.48 and MPD 0.23 and
/// 0.24, and tests/cli/test_tag_players.py holds them to the real programs.
namespace earmark::tagfile {

enum class Player { taglib, ffmpeg, mutagen, mpd_0_23, mpd_0_24 };

/// TagLib is first since, where players differ, it prefers the fuller tag.
inline constexpr std::array players{Player::taglib, Player::ffmpeg, Player::mutagen, Player::mpd_0_23,
                                    Player::mpd_0_24};

std::string_view name_of(Player player);

/// Indices of a layout's tags. A field comes from the first that has it.
using View = std::vector<std::size_t>;

/// It may hold a tag that is not there yet, if the player would show that along with the others.
View view_of(Player player, const Layout& layout);

/// The tag of the view that supplies `field`, if any does.
const Tag* supplier_of(std::string_view field, const View& view, const Layout& layout);

/// MPD shows only the fields that it has a name for.
bool knows(Player player, std::string_view field);

/// Whether libsndfile, which reads WAV and AIFF for MPD 0.23, finds anything in an INFO list or text chunks.
bool is_read_by_sndfile(const Tag& tag);

/// Every field that any tag has, each from the best tag that has it.
Fields best_fields(const Layout& layout);

}  // namespace earmark::tagfile
