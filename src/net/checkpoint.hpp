#pragma once

#include <array>
#include <filesystem>

#include "base/matrix.hpp"

namespace earmark::net {

/// Batch normalisation, as scale x + shift for each channel.
struct Norm {
  Vector scale, shift;
};

/// The network as its authors trained it.
struct Checkpoint {
  /// A convolution or a dense layer. Its kernel has a column an output, and the row for input i at tap t
  /// is t * inputs + i. For the first five, inputs are neighbouring bands.
  struct Layer {
    Index taps, inputs;
    Matrix kernel;
    Vector bias;
    Norm norm;  ///< after its ReLU
  };

  Norm input_norm;
  std::array<Layer, 5> front;  ///< two timbral, then three temporal
  std::array<Layer, 3> middle;
  Norm pooled_norm;
  Layer dense;
  Layer output;  ///< has no norm
};

/// Reads MSD_musicnn's TensorFlow data file.
Checkpoint read_checkpoint(const std::filesystem::path& path);

}  // namespace earmark::net
