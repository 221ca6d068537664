#pragma once

#include <cstdint>
#include <span>

#include "earmark/tag.hpp"
#include "tagfile/layout.hpp"
#include "tagfile/read.hpp"

namespace earmark::tagfile {

using Change = FieldChange;

/// What it takes to put a file's bytes back as they were before an edit.
struct Former {
  struct Removed {
    std::int64_t position = 0;  ///< among the tag's entries
    Entry entry;
  };
  struct State {
    std::string kind;
    int missing = 0;
    std::int64_t digest = 0;  ///< of all the entries
    std::vector<Removed> removed;
  };

  std::vector<State> tags;
  Offset growth = 0;
};

/// Changes to the fields of one file, worked out but not written. Errors give the cause without the name.
class Edit {
 public:
  /// `tags` are the file's, as read. With `back_to`, the fields get their former bytes where the tag allows.
  Edit(const Source& file, Tags tags, std::vector<Change> changes, const Former* back_to = nullptr);

  const std::vector<Change>& changes() const { return changes_; }
  const Splices& splices() const { return splices_; }
  const Former& former() const { return former_; }

  /// Throws unless `draft` has the new values and, byte for byte, everything else that the file has.
  /// Gives the draft's tags.
  Tags verify(const Source& draft) const;

 private:
  bool touches(std::string_view field) const;
  void change(Tag& tag, const Former::State* back_to);

  const Source& file_;
  Tags tags_;
  std::vector<Change> changes_;
  Layout layout_;  ///< with the changed tags
  Former former_;
  Splices splices_;
};

}  // namespace earmark::tagfile
