#include "net/checkpoint.hpp"

#include <cstring>

#include "os/files.hpp"

namespace earmark::net {
namespace {

constexpr std::size_t file_size = 9'465'596;
constexpr float norm_epsilon = 0.001f;

/// The file has no headers. Each trained tensor is followed by the optimiser's two of the same size.
class Tensors {
 public:
  explicit Tensors(std::string bytes) : bytes_(std::move(bytes)) {}

  /// Stored as beta, gamma, mean, variance.
  Norm norm(std::size_t offset, Index size) const {
    const auto part = [&](Index slot) { return Vector(read(offset + 4 * slot * size, 1, size)); };
    const Vector scale = part(3).array() / (part(7).array() + norm_epsilon).sqrt();
    return {scale, part(0) - part(6).cwiseProduct(scale)};
  }

  /// Stored as bias, kernel.
  Checkpoint::Layer layer(std::size_t offset, Index taps, Index inputs, Index outputs) const {
    return {taps, inputs, read(offset + 3 * 4 * outputs, taps * inputs, outputs), read(offset, 1, outputs)};
  }

  Checkpoint::Layer layer(std::size_t offset, Index taps, Index inputs, Index outputs,
                          std::size_t norm_at) const {
    auto found = layer(offset, taps, inputs, outputs);
    found.norm = norm(norm_at, outputs);
    return found;
  }

 private:
  Matrix read(std::size_t offset, Index rows, Index columns) const {
    Matrix values(rows, columns);
    std::memcpy(values.data(), bytes_.data() + offset, values.size() * sizeof(float));
    return values;
  }

  std::string bytes_;
};

}  // namespace

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  auto bytes = naming(path, [&] { return read_file(path, file_size); });
  if (bytes.size() != file_size) throw Error(path.string() + ": not the MSD_musicnn checkpoint");
  const Tensors t(std::move(bytes));
  return {.input_norm = t.norm(0, 1),
          .front = {t.layer(78728, 7, 38, 204, 32), t.layer(732344, 7, 67, 204, 12960),
                    t.layer(1882904, 128, 1, 51, 19488), t.layer(1961852, 64, 1, 51, 21120),
                    t.layer(2001632, 32, 1, 51, 22752)},
          .middle = {t.layer(2021828, 7, 561, 64, 24384), t.layer(5038532, 7, 64, 64, 26432),
                     t.layer(5383364, 7, 64, 64, 28480)},
          .pooled_norm = t.norm(30528, 1506),
          .dense = t.layer(5728196, 1, 1506, 200, 6560),
          .output = t.layer(9344996, 1, 200, 50)};
}

}  // namespace earmark::net
