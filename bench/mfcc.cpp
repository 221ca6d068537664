// Prints the CPU milliseconds that the MFCCs of 30 s of samples take.

#include <fmt/format.h>

#include <ctime>

#include "dsp/cepstrum.hpp"

int main() {
  using namespace earmark;
  constexpr int repeats = 200;
  const Vector samples = Vector::Random(Index{30} * dsp::Cepstrum::rate);
  const auto start = std::clock();
  for (int i = 0; i < repeats; ++i) dsp::Cepstrum().of({samples.data(), samples.data() + samples.size()});
  fmt::print("{:.3f}\n", 1000.0 * (std::clock() - start) / CLOCKS_PER_SEC / repeats);
}
