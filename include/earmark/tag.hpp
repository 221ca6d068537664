#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "earmark/mixing.hpp"
#include "earmark/model.hpp"
#include "earmark/settings.hpp"

#pragma GCC visibility push(default)

/// Writing labels into files' tags, and taking them out again.
namespace earmark {

struct FieldChange {
  std::string field;  ///< its Vorbis name, such as GENRE or MOOD, whatever the kind of file
  std::vector<std::string> before, after;
};

/// The values of some fields, by their Vorbis names.
using FieldValues = std::map<std::string, std::vector<std::string>>;

/// What is to happen to a file, or what did.
struct FileChange {
  std::filesystem::path path;
  std::vector<FieldChange> fields;
  std::string message;  ///< why the file, or a field of it, is left alone
  bool failed = false;  ///< whether that is because it cannot be read or written
  /// The labels that the models gave. Any other that is written counts as the person's, and is learnt from.
  FieldValues suggested;
  std::int64_t recording = 0;  ///< the audio that the change is for, wherever it moves; 0 for any at `path`
  /// By field, what the person typed into a plan, as a part of a Correction. write_tags records it as their
  /// word.
  std::map<std::string, std::string> typed;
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
  /// By model: where it writes, if not to the field of its own name.
  std::map<std::string, std::string> fields;
  std::vector<std::string> only;  ///< if any, the only fields to write
  std::filesystem::path mapping;  ///< a CSV with columns `from` and `to`; a blank `to` drops a label
  bool all_moods = false;         ///< also write the built-in Positive and Negative, which are often wrong

  std::vector<std::string> also;  ///< beside genre and mood: any of "bpm", "key", "energy" and "style"
  KeyStyle key_style = KeyStyle::standard;
  std::optional<NumberRange> bpm_range;  ///< a tempo is doubled or halved if that brings it into this

  bool clean = false;  ///< also rename and drop the genres that files have, by the person's list
  bool refresh =
      false;  ///< also bring the values that Earmark wrote up to date; no others are changed for a correction
  std::optional<float>
      min_score;  ///< the probability from which a label is written, in place of the models' own

  /// Whether `also` asks for the answer of this model, such as "tempo".
  bool writes_also(std::string_view model) const;
};

/// Of "standard", "camelot" or "open". Throws for any other.
KeyStyle parse_key_style(std::string_view name);

/// Listens to the files and folders, and says what would change in each. The genre is in the person's own
/// terms, and a correction replaces the values that its field had when it was made.
Plan plan_tags(const std::vector<std::filesystem::path>& paths, const TagOptions& options,
               const Settings& settings);

/// The same for a program that keeps and writes the tags itself, and gives each file's fields as it has
/// them. The changes include those to fields such as EARMARK_GENRE, which list what Earmark wrote. In the
/// mode `fill`, a file that has a value in each of the other fields given is passed over, unless it is
/// corrected.
Plan plan_fields(const std::map<std::filesystem::path, FieldValues>& files, const TagOptions& options,
                 const Settings& settings);

/// Before long work: throws if a plan cannot be saved there, or would replace a file that is not a plan.
void check_plan_file(const std::filesystem::path& file);

/// As a CSV to edit, which also notes the options and settings that it was made with. A different plan of
/// that name may hold someone's edits, so it gets another name, which is returned.
std::filesystem::path save_plan(const Plan& plan, const std::filesystem::path& file,
                                const TagOptions& options = {}, const Settings& settings = {});

/// `paths`, `options.only` and `settings.excludes` narrow the plan. It is too late for any other choice, so
/// one that the plan was not made with is an error.
Plan load_plan(const std::filesystem::path& file, const std::vector<std::filesystem::path>& paths = {},
               const TagOptions& options = {}, const Settings& settings = {});

/// What write_tags would make of the plan. A file that it would refuse keeps its changes, and gets a message.
Plan preview_tags(Plan plan, const WriteOptions& options, const Settings& settings);

struct TagResult {
  std::int64_t run = 0;  ///< 0 if nothing was written
  Plan files;            ///< with the changes that were made
};

/// Carries out a plan. A file is left alone if its fields are no longer as the plan found them, or if another
/// program is still writing it.
TagResult write_tags(Plan plan, const WriteOptions& options, const Settings& settings);

/// Takes back a run, by default the last that is not undone. A field that was edited since is left alone.
/// With no number it throws, rather than pass to an older run, while files of a later one are out of reach.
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

#pragma GCC visibility pop
