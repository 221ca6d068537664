#pragma once

#include <array>
#include <filesystem>

#include "net/checkpoint.hpp"
#include "net/shape.hpp"

namespace earmark::net {

/// Frames in a circular convolution along time. Half of the longest filter fits after a patch, so nothing
/// wraps round.
inline constexpr int circle = 256;

/// The live part of the network, arranged for the kernel: a row an output, and time along the columns.
struct Weights {
  /// Gives norm(ReLU(kernel x + bias)).
  struct Layer {
    Matrix kernel;
    Vector bias;
    Norm norm;
  };

  Norm input_norm;

  // In the first stage, filters with a negative scale are negated, so that the maximum serves for all.

  /// The spectra of wide filters along frequency. Two filters make one complex filter, as its real and
  /// imaginary parts. Rows: pair of filters, Re or Im. Columns: bin, Re or Im, tap.
  std::array<Layer, timbral_widths.size()> timbral;

  /// The spectra of long filters along time, over `circle` frames. Columns: bin, Re or Im.
  std::array<Layer, 3> temporal;

  /// Columns: channel, tap. A last channel of ones, zero in the padding, stands for the dead channels.
  std::array<Layer, 3> middle;

  Layer dense, output;
};

/// Folds away the nine tenths of the network that give constants. No tag changes by more than rounding.
Weights prune(const Checkpoint& checkpoint);

/// The build writes this file and the same build reads it, so it has no version.
void save_weights(Weights weights, const std::filesystem::path& path);
Weights load_weights(const std::filesystem::path& path);

}  // namespace earmark::net
