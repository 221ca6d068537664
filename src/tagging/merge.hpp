#pragma once

#include "earmark/tag.hpp"
#include "tagfile/read.hpp"
#include "word/store.hpp"

/// What a field is to hold, given what it has, what a model offers and what the person has said.
namespace earmark::tagging {

using tagfile::Values;

/// What is known of one field of one file, beside its tags.
struct Offer {
  /// The sure labels as they are written, or those that the person gave. Empty if no model has heard the
  /// file.
  std::optional<Values> labels;
  word::Part part = word::Part::genre;
  word::Saying saying;
  const word::Entry* entry = nullptr;  ///< of that saying, or of one that was cleared
};

struct Merged {
  Values values;
  Values suggested;     ///< those that count as Earmark's if they are written
  std::string message;  ///< why a correction is not written
};

Merged merge(const std::string& field, const tagfile::Tags& tags, const Offer& offer,
             const TagOptions& options, const word::List& list);

/// Players group tracks by a field's whole text, so "Sad; Happy" must not stand beside "Happy; Sad".
void put_in_order(Values& labels);

}  // namespace earmark::tagging
