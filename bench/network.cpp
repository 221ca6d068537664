// Prints the CPU milliseconds that the network takes for one patch, with each instruction set of this
// processor.

#include "net/network.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <ctime>

int main() {
  using namespace earmark;
  constexpr int patches = 500;
  net::Network network;
  const Matrix log_mel = Matrix::Random(net::bands, net::frames).array() + 2;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const auto start = std::clock();
    for (int i = 0; i < patches; ++i) network.run(log_mel);
    fmt::print("{} {:.3f}\n", hwy::TargetName(target),
               1000.0 * (std::clock() - start) / CLOCKS_PER_SEC / patches);
  }
}
