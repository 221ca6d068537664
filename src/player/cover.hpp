#pragma once

#include <filesystem>

#include "earmark/player.hpp"

namespace earmark::player {

/// Nothing unless the bytes begin as JPEG, PNG, GIF or WebP does. So a cover is never a page or a script.
std::optional<Picture> picture_of(std::string bytes);

/// The likeliest front cover among the pictures of a folder.
std::optional<Picture> cover_in(const std::filesystem::path& folder);

}  // namespace earmark::player
