#pragma once

#include <cstdint>
#include <span>

#include "earmark/tag.hpp"
#include "tagfile/layout.hpp"
#include "tagfile/read.hpp"

namespace earmark::tagfile {

using Change = FieldChange;

/// What it takes to put a file's bytes back as they were before an edit. Undo journals store it.
struct Former {
  struct Removed {
    std::int64_t position = 0;  ///< among the tag's entries
    Entry entry;
  };
  /// Of one tag that the edit rewrote.
  struct State {
    std::string kind;
    int missing = 0;          ///< 0 if the tag was there; else 1, and 1 for each missing parent
    std::int64_t digest = 0;  ///< of all the entries, with those copied from other tags
    std::vector<Removed> removed;
  };

  std::vector<State> tags;
  Offset growth = 0;
};

/// Changes to the fields of one file, worked out and checked but not written. Errors give the cause without
/// the name.
class Edit {
 public:
  /// With `back_to`, the fields get their former bytes where the tag allows.
  /// Throws for every file that cannot take the changes safely, so a preview needs no more than this.
  Edit(const Source& file, std::vector<Change> changes, const Former* back_to = nullptr);

  const std::vector<Change>& changes() const { return changes_; }
  const Splices& splices() const { return splices_; }
  const Former& former() const { return former_; }

  /// Throws unless `draft` is, byte for byte, the file that was checked. Gives the draft's tags.
  Tags verify(const Source& draft) const;

 private:
  const Source& file_;
  std::vector<Change> changes_;
  Former former_;
  Splices splices_;
  Tags tags_after_;
};

}  // namespace earmark::tagfile
