// Prints the CPU seconds that reading and parsing the named MIDI files takes.

#include "midi/parse.hpp"

#include <fmt/format.h>

#include <ctime>

#include "os/files.hpp"

int main(int argc, char** argv) {
  using namespace earmark;
  const auto start = std::clock();
  for (int i = 1; i < argc; ++i) midi::parse(read_file(argv[i], midi::size_limit));
  fmt::print("{:.4f}\n", 1.0 * (std::clock() - start) / CLOCKS_PER_SEC);
}
