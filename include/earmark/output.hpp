#pragma once

#include <filesystem>
#include <string_view>

#include "earmark/public.hpp"

namespace EARMARK_PUBLIC earmark {

/// Before long work: throws an Error if the output cannot be written, or if that would replace a file that
/// is read-only or of another kind, as its first bytes tell. So a slip of the hand never overwrites a song or
/// a table.
void check_output(const std::filesystem::path& path, std::string_view first_bytes);

/// Keeps a file that is about to be replaced by `new_bytes`, under the first free name such as plan.csv.1,
/// and returns that name. It is empty if nothing would be lost: there is no file, or it is empty or the same.
std::filesystem::path keep_copy(const std::filesystem::path& path, std::string_view new_bytes);

/// The file ends up wholly old or wholly new.
void write_output(const std::filesystem::path& path, std::string_view bytes);

}  // namespace earmark
