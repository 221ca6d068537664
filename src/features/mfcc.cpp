#include "features/mfcc.hpp"

#include <fmt/format.h>

#include "dsp/cepstrum.hpp"
#include "features/level.hpp"

namespace earmark::features {
namespace {

using dsp::Cepstrum;

constexpr int values = 3 * Cepstrum::coefficients;  // in a frame
constexpr int flat_frames = 2998;                   // 30 s
constexpr int block_frames = 3200;                  // 32 s, so that a clip of about 30 s is heard whole
constexpr int run_in_frames = 3;                    // for the pre-emphasis and the two differences

Matrix differences(const Matrix& frames) {
  Matrix steps = Matrix::Zero(frames.rows(), frames.cols());
  const Index count = std::max<Index>(frames.cols() - 1, 0);
  steps.rightCols(count) = frames.rightCols(count) - frames.leftCols(count);
  return steps;
}

struct Block {
  Matrix frames;  ///< a column each
  Status status;
};

Block read_block(audio::Sound& sound, std::int64_t first_frame) {
  const Index run_in = std::min<Index>(first_frame, run_in_frames);
  std::vector<float> samples((run_in + block_frames - 1) * Cepstrum::hop + Cepstrum::frame);
  samples.resize(sound.read(Cepstrum::rate, (first_frame - run_in) * Cepstrum::hop, samples));
  const Matrix cepstra = Cepstrum().of(samples), deltas = differences(cepstra);
  Matrix frames(values, cepstra.cols());
  frames << cepstra, deltas, differences(deltas);
  return {frames.rightCols(std::max<Index>(frames.cols() - run_in, 0)),
          status_of(samples, static_cast<double>(samples.size()) / Cepstrum::rate)};
}

std::int64_t middle_frame(audio::Sound& sound) {
  return std::max<std::int64_t>(static_cast<std::int64_t>(sound.seconds() - 30) / 2, 0) * Cepstrum::rate /
         Cepstrum::hop;
}

Analysis hear_summary(audio::Sound& sound, bool whole) {
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(values), squares = sums;
  Analysis analysis{Status::too_short};
  double count = 0;
  for (auto first = whole ? 0 : middle_frame(sound);; first += block_frames) {
    const auto [frames, status] = read_block(sound, first);
    sums += frames.cast<double>().array().rowwise().sum();
    squares += frames.cast<double>().array().square().rowwise().sum();
    count += static_cast<double>(frames.cols());
    analysis.status = std::min(analysis.status, status);
    if (!whole || frames.cols() < block_frames) break;
  }
  analysis.seconds = sound.seconds();
  if (analysis.status != Status::ok) return analysis;
  analysis.dense.resize(std::size_t{2} * values);
  as_mutable_vector(analysis.dense) << (sums / count).cast<float>().transpose(),
      (squares / count - (sums / count).square()).max(0).sqrt().cast<float>().transpose();
  return analysis;
}

Analysis hear_flat(audio::Sound& sound, bool) {
  const auto [frames, status] = read_block(sound, middle_frame(sound));
  Analysis analysis{.status = status, .seconds = sound.seconds()};
  for (Index t = 0; status == Status::ok && t < flat_frames; ++t) {
    const auto frame = frames.col(t % frames.cols());
    analysis.dense.insert(analysis.dense.end(), frame.begin(), frame.end());
  }
  return analysis;
}

std::string value_name(int value) {
  constexpr std::string_view kinds[] = {"mfcc", "delta", "accel"};
  return fmt::format("{}{}", kinds[value / Cepstrum::coefficients], value % Cepstrum::coefficients);
}

std::string summary_name(int column) {
  return value_name(column % values) + (column < values ? "_mean" : "_std");
}

std::string flat_name(int column) {
  return fmt::format("{}_frame{}", value_name(column % values), column / values);
}

}  // namespace

const FeatureSet mfcc{"mfcc", 1, 2 * values, summary_name, hear_summary, true};
const FeatureSet mfcc_flat{"mfcc-flat", 1, values* flat_frames, flat_name, hear_flat};

}  // namespace earmark::features
