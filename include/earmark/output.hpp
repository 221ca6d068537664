#pragma once

#include <filesystem>
#include <string_view>

#include "earmark/public.hpp"

namespace EARMARK_PUBLIC earmark {

/// Before long work: throws an Error if the output cannot be written, or if that would replace a file that
/// is read-only or of another kind, as its first bytes tell. So a slip of the hand never overwrites a song or
/// a table.
void check_output(const std::filesystem::path& path, std::string_view first_bytes);

/// The file ends up wholly old or wholly new.
void write_output(const std::filesystem::path& path, std::string_view bytes);

}  // namespace earmark
