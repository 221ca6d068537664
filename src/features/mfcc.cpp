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
  const Matrix cepstra = Cepstrum().of(samples);
  const Matrix deltas = differences(cepstra);
  Matrix frames(values, cepstra.cols());
  frames << cepstra, deltas, differences(deltas);
  return {.frames = frames.rightCols(std::max<Index>(frames.cols() - run_in, 0)),
          .status = status_of(samples, static_cast<double>(samples.size()) / Cepstrum::rate)};
}

/// The first frame of the middle half minute, which starts on a whole second.
std::int64_t middle_frame(audio::Sound& sound) {
  constexpr int heard_seconds = 30;
  const auto second =
      std::max<std::int64_t>(static_cast<std::int64_t>(sound.seconds() - heard_seconds) / 2, 0);
  return second * Cepstrum::rate / Cepstrum::hop;
}

Analysis hear_summary(audio::Sound& sound, bool whole) {
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(values);
  Eigen::ArrayXd squares = sums;
  Analysis analysis{.status = Status::too_short};
  double count = 0;
  for (auto first = whole ? 0 : middle_frame(sound);; first += block_frames) {
    const auto [frames, status] = read_block(sound, first);
    sums += frames.cast<double>().array().rowwise().sum();
    squares += frames.cast<double>().array().square().rowwise().sum();
    count += static_cast<double>(frames.cols());
    analysis.status = std::min(analysis.status, status);  // the best of any block
    if (!whole || frames.cols() < block_frames) break;
  }
  analysis.seconds = sound.seconds();
  if (analysis.status != Status::ok) return analysis;
  analysis.dense.resize(std::size_t{2} * values);
  const Eigen::ArrayXd means = sums / count;
  const Eigen::ArrayXd deviations = (squares / count - means.square()).max(0).sqrt();
  as_mutable_vector(analysis.dense) << means.cast<float>().transpose(), deviations.cast<float>().transpose();
  return analysis;
}

Analysis hear_flat(audio::Sound& sound, bool) {
  const auto [frames, status] = read_block(sound, middle_frame(sound));
  Analysis analysis{.status = status, .seconds = sound.seconds()};
  if (status != Status::ok) return analysis;
  for (Index t = 0; t < flat_frames; ++t) {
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

const FeatureSet mfcc{.name = "mfcc",
                      .version = 1,
                      .columns = 2 * values,
                      .column_name = summary_name,
                      .extract = hear_summary,
                      .has_whole = true};
const FeatureSet mfcc_flat{.name = "mfcc-flat",
                           .version = 1,
                           .columns = values * flat_frames,
                           .column_name = flat_name,
                           .extract = hear_flat};

}  // namespace earmark::features
