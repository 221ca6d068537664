#pragma once

#include "tagfile/edit.hpp"

/// Changes to the entries of a layout's tags.
namespace earmark::tagfile {

/// Puts the new values in every tag that a player would show, or that has old ones. A tag that thereby hides
/// another gets a copy of what players showed from that. `old` is the layout as the file has it.
std::vector<Former::State> write_entries(Layout& layout, const Layout& old, std::span<const Change> changes);

/// Takes such a write back. `changes` lead from the written values to the former ones.
void restore_entries(Layout& layout, std::span<const Change> changes, std::span<const Former::State> states);

bool touches(std::span<const Change> changes, std::string_view field);

}  // namespace earmark::tagfile
