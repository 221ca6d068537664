#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "earmark/model.hpp"
#include "earmark/public.hpp"
#include "earmark/settings.hpp"

/// Writing labels into files' tags, and taking them out again.
namespace EARMARK_PUBLIC earmark {

struct FieldChange {
  std::string field;  ///< its Vorbis name, such as GENRE or MOOD, whatever the kind of file
  std::vector<std::string> before, after;
};

/// What is to happen to a file, or what did.
struct FileChange {
  std::filesystem::path path;
  std::vector<FieldChange> fields;
  std::string message;  ///< why the file, or a field of it, is left alone
  bool failed = false;  ///< whether that is because it cannot be read or written
};

using Plan = std::vector<FileChange>;

struct WriteOptions {
  bool keep_time = false;    ///< keep each file's modification time
  bool split_links = false;  ///< write a file with several hard links; its other names keep the old tags
};

/// What to do with a field that has a value already.
enum class TagMode : std::uint8_t { fill, append, replace };

struct TagOptions {
  TagMode mode = TagMode::fill;
  bool by_album = false;      ///< give an album the genre that its tracks agree on
  std::vector<Model> models;  ///< beside the built-in ones
  std::map<std::string, std::string>
      fields;                     ///< by model: where it writes, if not to the field of its own name
  std::vector<std::string> only;  ///< if any, the only fields to write
  std::filesystem::path mapping;  ///< a CSV with columns `from` and `to`; a blank `to` drops a label
};

/// Listens to the files and folders, and says what would change in each.
Plan plan_tags(const std::vector<std::filesystem::path>& paths, const TagOptions& options,
               const Settings& settings);

/// Before long work: throws if a plan cannot be saved there, or would replace a file that is not a plan.
void check_plan_file(const std::filesystem::path& file);

/// As a CSV with the columns path, field, old and new. A different plan of that name may hold someone's
/// edits, so it gets another name, which is returned.
std::filesystem::path save_plan(const Plan& plan, const std::filesystem::path& file);

/// With `paths`, only the part of the plan that lies at or below them.
Plan load_plan(const std::filesystem::path& file, const std::vector<std::filesystem::path>& paths = {});

/// What write_tags would make of the plan. A file that it would refuse keeps its changes, and gets a message.
Plan preview_tags(Plan plan, const WriteOptions& options, const Settings& settings);

struct TagResult {
  std::int64_t run = 0;  ///< 0 if nothing was written
  Plan files;            ///< with the changes that were made
};

/// Carries out a plan. A file whose fields are no longer as the plan found them is left alone.
TagResult write_tags(Plan plan, const WriteOptions& options, const Settings& settings);

/// Takes back a run, by default the last that is not undone. A field that was edited since is left alone.
TagResult undo_tags(std::optional<std::int64_t> run, const WriteOptions& options, const Settings& settings);

struct TagRun {
  std::int64_t number = 0;
  std::int64_t started = 0;      ///< in seconds since 1970
  std::filesystem::path folder;  ///< the deepest that holds all of its files
  std::size_t files = 0;
  std::size_t restored = 0;  ///< of those files
  bool undone = false;
  bool keep_time = false;
};

/// Oldest first.
std::vector<TagRun> tag_runs(const Settings& settings);

}  // namespace earmark
