#pragma once

#include <optional>
#include <span>

#include "earmark/tag.hpp"
#include "word/saying.hpp"

/// What a person types into a plan is their word.
namespace earmark::tagging {

/// The part that a field holds, if it is one that can be corrected.
std::optional<word::Part> part_in(std::string_view field);

/// Notes in `file.typed` that the person gave this change its new values, and makes it mean what they meant:
/// "none" empties the field, and "not Rock" takes Rock out. "not this" is about the `planned` values.
void take_as_typed(FileChange& file, FieldChange& change, const std::vector<std::string>& planned);

/// Records what was typed as corrections.
void record_typed(const Plan& plan, const Settings& settings);

}  // namespace earmark::tagging
