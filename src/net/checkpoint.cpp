#include "net/checkpoint.hpp"

#include <cstring>
#include <optional>

#include "net/shape.hpp"
#include "os/files.hpp"

namespace earmark::net {
namespace {

constexpr std::size_t file_size = 9'465'596;
constexpr float norm_epsilon = 0.001f;

/// Where a layer lies in the file, in bytes, and its shape. They are from the checkpoint's index file.
struct Place {
  std::size_t at;
  Index taps;
  Index inputs;
  Index outputs;
  std::optional<std::size_t> norm_at;
};

/// The file has no headers. Each trained tensor is followed by the optimiser's two of the same size.
class Tensors {
 public:
  explicit Tensors(std::string_view bytes) : bytes_(bytes) {}

  /// Stored as beta and gamma, which are trained, and then the mean and the variance.
  Norm norm(std::size_t offset, Index size) const {
    const auto tensor = [&](Index slot) {
      return Vector(read(offset + sizeof(float) * slot * size, 1, size));
    };
    const Vector beta = tensor(0);
    const Vector gamma = tensor(trained_slots);
    const Vector mean = tensor(2 * trained_slots);
    const Vector variance = tensor(2 * trained_slots + 1);
    const Vector scale = gamma.array() / (variance.array() + norm_epsilon).sqrt();
    return {.scale = scale, .shift = beta - mean.cwiseProduct(scale)};
  }

  /// Stored as the bias and then the kernel.
  Checkpoint::Layer layer(const Place& place) const {
    const std::size_t kernel_at = place.at + sizeof(float) * trained_slots * place.outputs;
    return {.taps = place.taps,
            .inputs = place.inputs,
            .kernel = read(kernel_at, place.taps * place.inputs, place.outputs),
            .bias = read(place.at, 1, place.outputs),
            .norm = place.norm_at ? norm(*place.norm_at, place.outputs) : Norm{}};
  }

 private:
  static constexpr Index trained_slots = 3;

  Matrix read(std::size_t offset, Index rows, Index columns) const {
    Matrix values(rows, columns);
    std::memcpy(values.data(), bytes_.data() + offset, values.size() * sizeof(float));
    return values;
  }

  std::string_view bytes_;
};

}  // namespace

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  const auto bytes = naming(path, [&] { return read_file(path, file_size); });
  if (bytes.size() != file_size) throw Error(path.string() + ": not the MSD_musicnn checkpoint");
  const Tensors file(bytes);
  return {
      .input_norm = file.norm(0, 1),
      .front = {file.layer(
                    {.at = 78728, .taps = 7, .inputs = timbral_widths[0], .outputs = 204, .norm_at = 32}),
                file.layer(
                    {.at = 732344, .taps = 7, .inputs = timbral_widths[1], .outputs = 204, .norm_at = 12960}),
                file.layer({.at = 1882904, .taps = 128, .inputs = 1, .outputs = 51, .norm_at = 19488}),
                file.layer({.at = 1961852, .taps = 64, .inputs = 1, .outputs = 51, .norm_at = 21120}),
                file.layer({.at = 2001632, .taps = 32, .inputs = 1, .outputs = 51, .norm_at = 22752})},
      .middle = {file.layer({.at = 2021828, .taps = 7, .inputs = 561, .outputs = 64, .norm_at = 24384}),
                 file.layer({.at = 5038532, .taps = 7, .inputs = 64, .outputs = 64, .norm_at = 26432}),
                 file.layer({.at = 5383364, .taps = 7, .inputs = 64, .outputs = 64, .norm_at = 28480})},
      .pooled_norm = file.norm(30528, 1506),
      .dense = file.layer({.at = 5728196, .taps = 1, .inputs = 1506, .outputs = 200, .norm_at = 6560}),
      .output = file.layer({.at = 9344996, .taps = 1, .inputs = 200, .outputs = 50})};
}

}  // namespace earmark::net
