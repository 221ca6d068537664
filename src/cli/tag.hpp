#pragma once

#include "cli/verbs.hpp"
#include "earmark/tag.hpp"

/// What tag and undo share.
namespace earmark::cli {

std::vector<CLI::Option*> add_write_options(CLI::App& verb, WriteOptions& options);

/// Settings under which Ctrl-C ends the job between batches, leaving no drafts. A second one ends it at once.
Settings interruptible(Settings settings);

/// Prints the changes and says the messages. Gives the number of files that change.
std::size_t show_changes(const Plan& plan, Console& console);

}  // namespace earmark::cli
