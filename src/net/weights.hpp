#pragma once

#include <array>
#include <filesystem>

#include "net/checkpoint.hpp"

namespace earmark::net {

/// The live part of the network, arranged for the kernel: a row an output, and time along the columns.
struct Weights {
  /// Gives norm(ReLU(kernel x + bias)).
  struct Layer {
    Matrix kernel;
    Vector bias;
    Norm norm;
  };

  /// A wide convolution along frequency, done as a product of spectra. Its outputs are cosines Re ± sines Im.
  struct Timbral {
    Layer layer;  ///< rows: filter, Re or Im. Columns: bin, Re or Im, tap
    Matrix cosines, sines;
  };

  Norm input_norm;
  Matrix transform;  ///< bands to the real and imaginary parts of their spectrum, in turn

  // In the first stage, filters with a negative scale are negated, so that the maximum serves for all.
  std::array<Timbral, 2> timbral;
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
