#pragma once

#include <functional>
#include <optional>

#include "earmark/tag.hpp"
#include "tagfile/edit.hpp"

/// Holding what was planned or recorded against a file as it now is.
namespace earmark::tagging {

/// The file's changes, each followed by one to the field that notes which of the values are Earmark's.
std::vector<FieldChange> with_notes(const FileChange& change, const tagfile::Tags& tags);

/// Drops the changes that the file has already, or all of them if a field is no longer as they found it.
/// Gives the edit that makes the rest, with their notes.
std::optional<tagfile::Edit> edit_for(FileChange& change, const tagfile::Source& file,
                                      const tagfile::Tags& tags);

/// What takes back an edit's changes, less those to fields that were edited since. `result` reports both.
std::vector<FieldChange> reversed(std::span<const FieldChange> changes, const tagfile::Tags& tags,
                                  FileChange& result);

/// Makes the file one that failed, with no changes.
void fail(FileChange& file, std::string cause);

/// Calls `work` with the index of each file, from several threads. An Error from it fails that file alone.
void for_each_file(Plan& plan, std::string_view task, const Settings& settings,
                   const std::function<void(std::size_t)>& work);

}  // namespace earmark::tagging
