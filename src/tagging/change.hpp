#pragma once

#include <optional>

#include "earmark/tag.hpp"
#include "tagfile/edit.hpp"

/// Holding what was planned or recorded against a file as it now is.
namespace earmark::tagging {

using namespace tagfile;

/// Drops the changes that the file has already, or all of them if a field is no longer as they found it.
/// Gives the edit that makes the rest, and that notes the new values as Earmark's.
std::optional<Edit> edit_for(FileChange& change, const Source& file, Tags tags);

/// What takes back an edit's changes, less those to fields that were edited since. `result` reports both.
std::vector<Change> reversed(std::span<const Change> changes, const Tags& tags, FileChange& result);

/// Whether the file holds a cue sheet that divides it into several tracks.
bool has_cue_sheet(const Source& file, const Tags& tags);

/// Calls `work` with the index of each file, from several threads. An Error from it fails that file alone.
void for_each_file(Plan& plan, std::string_view task, const Settings& settings,
                   const std::function<void(std::size_t)>& work);

}  // namespace earmark::tagging
