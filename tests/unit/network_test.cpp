#include "net/network.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <fstream>
#include <random>

#include "os/files.hpp"

namespace earmark::net {
namespace {

/// The published network as plain loops, dead filters and all.
class PlainNetwork {
 public:
  Vector tags(const Matrix& log_mel) const {
    const Matrix input = log_mel.transpose().array() * net_.input_norm.scale[0] + net_.input_norm.shift[0];
    Matrix first(frames, 0);
    for (const auto& layer : net_.front) {
      Matrix highest = convolve(layer, input, 0);
      for (Index band = 1; band + layer.inputs <= bands; ++band)
        highest = highest.cwiseMax(convolve(layer, input, band));
      first = beside(first, highest);
    }
    const Matrix second = convolve(net_.middle[0], first, 0);
    const Matrix third = convolve(net_.middle[1], second, 0) + second;
    const Matrix fourth = convolve(net_.middle[2], third, 0) + third;
    const Matrix all = beside(beside(first, second), beside(third, fourth));

    Vector pooled(2 * all.cols());
    for (Index i = 0; i < all.cols(); ++i)
      pooled.segment(2 * i, 2) << all.col(i).maxCoeff(), all.col(i).mean();
    pooled = pooled.cwiseProduct(net_.pooled_norm.scale) + net_.pooled_norm.shift;
    return (convolve(net_.dense, pooled, 0).lazyProduct(net_.output.kernel) + net_.output.bias)
        .array()
        .logistic();
  }

 private:
  static Matrix beside(const Matrix& a, const Matrix& b) {
    return (Matrix(a.rows(), a.cols() + b.cols()) << a, b).finished();
  }

  /// Rows are frames. The layer reads the columns from `first` on.
  __attribute__((no_sanitize("address", "undefined"))) static Matrix convolve(const Checkpoint::Layer& layer,
                                                                              const Matrix& in, Index first) {
    const Index outputs = layer.bias.size(), length = in.rows(), in_columns = in.cols();
    Matrix out = layer.bias.replicate(length, 1);
    const float *x = in.data(), *kernel = layer.kernel.data();
    float* sums = out.data();
    for (Index t = 0; t < length; ++t) {
      for (Index tap = 0; tap < layer.taps; ++tap) {
        const Index from = t + tap - (layer.taps - 1) / 2;
        for (Index i = 0; from >= 0 && from < length && i < layer.inputs; ++i) {
          const double value = x[from * in_columns + first + i];  // a double, as denormal floats are slow
          const float* weights = kernel + (tap * layer.inputs + i) * outputs;
          for (Index o = 0; o < outputs; ++o) sums[t * outputs + o] += static_cast<float>(value * weights[o]);
        }
      }
    }
    return (out.array().max(0).rowwise() * layer.norm.scale.array()).rowwise() + layer.norm.shift.array();
  }

  Checkpoint net_ = read_checkpoint(CHECKPOINT);
};

TEST(Network, MatchesPlainUnprunedLoopsOnEveryInstructionSet) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  std::vector<float> patch(patch_samples);  // notes that die away, over noise
  for (int i = 0; i < patch_samples; ++i) {
    const int note = i / 4000;
    const auto t = static_cast<float>(i % 4000);
    patch[i] = std::exp(-t / 1500) *
               (0.3f * std::sin(t * 0.05f * static_cast<float>(note % 5 + 1)) + 0.02f * normal(random));
  }
  Network network;
  const Matrix log_mel = log_of(network.mel(patch));
  const Vector expected = PlainNetwork().tags(log_mel);
  ASSERT_GT(expected.maxCoeff(), 0.1f);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_LT((network.run(log_mel).tags - expected).cwiseAbs().maxCoeff(), 1e-5f) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Network, MatchesItsAuthorsTensorFlowGraph) {
  const std::filesystem::path folder = SHARED_DIR "/musicnn";
  std::ifstream table(folder / "expected.csv");
  if (!table) GTEST_SKIP() << "needs ../shared/musicnn";
  Matrix expected(3, tag_names.size());
  std::string cell;
  std::getline(table, cell);
  for (Index tag = 0; tag < expected.cols(); ++tag) {
    std::getline(table >> std::ws, cell, ',');
    ASSERT_EQ(cell, tag_names[tag]);
    char comma = 0;
    table >> expected(0, tag) >> comma >> expected(1, tag) >> comma >> expected(2, tag);
  }

  Network network;
  Index row = 0;
  for (const char* name : {"blues.wav", "hiphop.wav", "metal.wav"}) {
    const auto wav = read_file(folder / name, 1 << 20);
    const auto* pcm = reinterpret_cast<const std::int16_t*>(wav.data() + 44);
    std::vector<float> patch(pcm, pcm + patch_samples);
    as_mutable_vector(patch) /= 32768;
    const float error =
        (network.run(log_of(network.mel(patch))).tags - expected.row(row++)).cwiseAbs().maxCoeff();
    EXPECT_LT(error, 1e-5f) << name;
  }
}

}  // namespace
}  // namespace earmark::net
