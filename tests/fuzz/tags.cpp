// A libFuzzer target: any bytes are refused with an Error, or take new values and give them up again.
// Their fingerprint, their ending and their embedded cue sheet are read too.

#include <cstdlib>
#include <optional>

#include "library/cue_sheet.hpp"
#include "tagfile/edit.hpp"
#include "tagfile/embedded_sheet.hpp"
#include "tagfile/ending.hpp"
#include "tagfile/recording.hpp"

namespace {

using namespace earmark;
using namespace earmark::tagfile;

void require(bool holds) {
  if (!holds) std::abort();
}

/// Applies the splices, and gives the result as a file of its own.
Source written(const Source& file, const Edit& edit) {
  const Source spliced(file, edit.splices());
  auto draft = Source::in_memory(spliced.read(0, spliced.size()));
  edit.verify(draft);
  return draft;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto file = Source::in_memory({reinterpret_cast<const char*>(data), size});
  require(recording_of(file) != 0);
  const auto sheet = library::parse_cue_sheet(embedded_sheet(file).text);
  for (const auto& track : sheet.tracks) require(track.file < sheet.files.size());

  failure_of([&] { ending_of(file); });

  const auto before = read(file);
  std::vector<Change> changes;
  std::vector<Change> reversed;
  for (const auto* field : {"GENRE", "MOOD", "GROUPING", "EARMARK_GROUPING"}) {
    changes.push_back({.field = field, .before = before.values(field), .after = {"Jazz", "Радость"}});
    reversed.push_back({.field = field, .before = changes.back().after, .after = changes.back().before});
  }

  std::optional<Edit> edit;
  try {
    edit.emplace(file, changes);
  } catch (const Error&) {
    return 0;
  }
  // Nothing may fail from here on.
  const auto tagged = written(file, *edit);
  const auto after = read(tagged);
  for (const auto& change : changes) require(after.values(change.field) == change.after);

  const auto restored = written(tagged, Edit(tagged, reversed, &edit->former()));
  if (container_of(file) == Container::mp4) require(restored.size() == file.size());
  const auto undone = read(restored);
  for (const auto& change : changes) require(undone.values(change.field) == change.before);
  return 0;
}
