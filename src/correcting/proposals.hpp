#pragma once

#include <map>

#include "word/list.hpp"

namespace earmark::correcting {

/// The number of tracks that have each genre tag, as it is spelt.
using TagCounts = std::map<std::string, std::size_t>;

/// A row for each tag, which gives its spellings, short forms and slips one name, splits it if it is several
/// other tags, and drops it if it is a placeholder. The rows of `list` stand.
GenreList propose_list(const TagCounts& counts, const word::List& list);

}  // namespace earmark::correcting
