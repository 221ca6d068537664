#pragma once

#include <stdexcept>

#pragma GCC visibility push(default)

namespace earmark {

/// A failure that the user can act on. The message names the file, where there is one, and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace earmark

#pragma GCC visibility pop
