#pragma once

#include <optional>
#include <string>

namespace earmark::os {

/// The terminal on stdin, read a key at a time and without echo for as long as this lives. There may be one.
/// A signal that ends or stops the program first puts the terminal back as it was.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  ~Keyboard();

  /// Empty at the end of input. A key that sends a sequence, such as an arrow, comes as the escape alone.
  std::optional<char> key();

  /// With the terminal's own echo and editing, and without the newline.
  std::string line();
};

}  // namespace earmark::os
