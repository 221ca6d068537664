#include "net/weights.hpp"

#include <cstring>

#include "os/files.hpp"

namespace earmark::net {
namespace {

constexpr std::size_t size_limit = 16 << 20;

/// In the order of the file, where each matrix is its two sizes and then its values.
template <class Visit>
void for_each_matrix(Weights& weights, Visit visit) {
  const auto visit_layer = [&](Weights::Layer& layer) {
    visit(layer.kernel);
    visit(layer.bias);
    visit(layer.norm.scale);
    visit(layer.norm.shift);
  };
  visit(weights.input_norm.scale);
  visit(weights.input_norm.shift);
  for (auto& layer : weights.timbral) visit_layer(layer);
  for (auto& layer : weights.temporal) visit_layer(layer);
  for (auto& layer : weights.middle) visit_layer(layer);
  visit_layer(weights.dense);
  visit_layer(weights.output);
}

}  // namespace

void save_weights(Weights weights, const std::filesystem::path& path) {
  std::string bytes;
  for_each_matrix(weights, [&](const auto& matrix) {
    const std::uint16_t shape[] = {static_cast<std::uint16_t>(matrix.rows()),
                                   static_cast<std::uint16_t>(matrix.cols())};
    bytes.append(reinterpret_cast<const char*>(shape), sizeof shape);
    bytes.append(reinterpret_cast<const char*>(matrix.data()), matrix.size() * sizeof(float));
  });
  write_file(path, bytes);
}

Weights load_weights(const std::filesystem::path& path) {
  return naming(path, [&] {
    const auto bytes = read_file(path, size_limit);
    std::string_view rest = bytes;
    const auto take = [&](void* to, std::size_t size) {
      if (size > rest.size()) throw Error("cut short; install Earmark again");
      std::copy_n(rest.data(), size, static_cast<char*>(to));
      rest.remove_prefix(size);
    };
    Weights weights;
    for_each_matrix(weights, [&](auto& matrix) {
      std::uint16_t shape[2];
      take(shape, sizeof shape);
      matrix.resize(shape[0], shape[1]);
      take(matrix.data(), matrix.size() * sizeof(float));
    });
    return weights;
  });
}

}  // namespace earmark::net
