#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "features/feature_set.hpp"

/// Telling music from the other things that lie in music folders.
namespace earmark::library {

/// A folder that holds a file of this name is left out, with all below it.
inline constexpr std::string_view ignore_marker = ".earmarkignore";

/// Recycle bins, snapshots, thumbnails and resource forks.
bool is_clutter(std::string_view name);

/// By the extension, in any letter case, or for an unknown extension by the first bytes. Nothing if it is not
/// music.
std::optional<features::Medium> medium_of(const std::string& path);

/// Whether the extension alone rules a file out.
bool is_never_music(std::string_view name);

bool is_cue_sheet(std::string_view name);

/// Whether a folder is one disc of an album, such as "CD1" or "Disc 2".
bool is_disc_folder(std::string_view folder);

}  // namespace earmark::library
