// Run by the build: prune CHECKPOINT WEIGHTS

#include <cstdio>
#include <exception>

#include "net/weights.hpp"

int main(int argc, char** argv) try {
  using namespace earmark::net;
  if (argc != 3) throw std::invalid_argument("usage: prune CHECKPOINT WEIGHTS");
  save_weights(prune(read_checkpoint(argv[1])), argv[2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
