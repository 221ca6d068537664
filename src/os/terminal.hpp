#pragma once

#include <cstddef>
#include <cstdio>

/// The standard streams of a command.
namespace earmark::os {

bool is_terminal(std::FILE* stream);

/// The columns of the terminal that stdout goes to, or $COLUMNS if that is set. 0 if stdout is no terminal.
std::size_t terminal_width();

/// Makes output that cannot be written an ordinary error, like a full disk. A command calls it first.
void prepare_standard_streams();

}  // namespace earmark::os
