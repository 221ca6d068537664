extern "C" {
#include <libswresample/swresample.h>
}

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <numbers>
#include <random>

#include "dsp/fourier.hpp"
#include "dsp/resampler.hpp"

namespace earmark::dsp {
namespace {

std::vector<float> noise(std::size_t count, std::mt19937& random) {
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::vector<float> samples(count);
  for (float& sample : samples) sample = uniform(random);
  return samples;
}

/// Of the real rows of `x` followed by its imaginary rows, each times its gain. The result is laid out alike.
Matrix plain_transform(const Matrix& x, std::span<const float> gains, double sign) {
  const int size = static_cast<int>(x.rows() / 2);
  const Index columns = x.cols();
  Matrix result = Matrix::Zero(2 * size, columns);
  const float* in = x.data();
  float* out = result.data();
  for (int bin = 0; bin < size; ++bin) {
    for (int row = 0; row < size; ++row) {
      const std::complex<float> turn(std::polar(1.0, sign * 2 * std::numbers::pi * bin * row / size));
      const auto factor = turn * std::complex(gains[2 * row], gains[2 * row + 1]);
      const float re = factor.real();
      const float im = factor.imag();
      for (Index j = 0; j < columns; ++j) {
        out[bin * columns + j] += re * in[row * columns + j] - im * in[(size + row) * columns + j];
        out[(size + bin) * columns + j] += im * in[row * columns + j] + re * in[(size + row) * columns + j];
      }
    }
  }
  return result;
}

void expect_plain_results(int size, Fourier::Direction direction, std::mt19937& random) {
  using enum Fourier::Output::Keep;
  constexpr Index columns = 2 * kernel_columns;
  constexpr float tolerance = 1e-4f;
  const Matrix x = as_vector(noise(2 * size * columns, random)).reshaped(2 * size, columns);
  const auto gains = noise(2 * size, random);
  const Matrix expected = plain_transform(x, gains, direction == Fourier::Direction::forward ? -1 : 1);
  const Index rows = size - 1;
  const Matrix real = expected.topRows(rows);
  const Matrix imaginary = expected.middleRows(size, rows);

  Fourier fourier(size, direction);
  const Fourier::Input input{.real = x.data(),
                             .imaginary = &x(size, 0),
                             .stride = columns,
                             .columns = columns,
                             .gains = gains.data()};
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(std::to_string(size) + " rows on " + hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    Matrix y(2 * size, columns);
    fourier.transform(input, {.real = y.data(), .imaginary = &y(size, 0), .stride = columns, .rows = size});
    EXPECT_TRUE(y.isApprox(expected, tolerance));

    fourier.transform(input, {.real = y.data(), .imaginary = &y(1, 0), .rows = rows, .keep = column_maxima});
    EXPECT_TRUE(y.row(0).isApprox(real.colwise().maxCoeff(), tolerance));
    EXPECT_TRUE(y.row(1).isApprox(imaginary.colwise().maxCoeff(), tolerance));

    Eigen::VectorXf highest(rows);
    fourier.transform(input, {.real = highest.data(), .rows = rows, .keep = row_maxima});
    EXPECT_TRUE(highest.isApprox(real.cwiseMax(imaginary).rowwise().maxCoeff(), tolerance));
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Fourier, MatchesThePlainSumOnEveryInstructionSet) {
  std::mt19937 random(1);
  for (const int size : {4, 8, 12, 72, 96, 256}) {
    expect_plain_results(size, Fourier::Direction::forward, random);
    expect_plain_results(size, Fourier::Direction::inverse, random);
  }
  EXPECT_THROW(Fourier(20, Fourier::Direction::forward), std::invalid_argument);
}

std::vector<float> by_ffmpeg(const std::vector<float>& samples, int in_rate, int out_rate) {
  SwrContext* context = nullptr;
  AVChannelLayout mono;
  av_channel_layout_default(&mono, 1);
  swr_alloc_set_opts2(&context, &mono, AV_SAMPLE_FMT_FLTP, out_rate, &mono, AV_SAMPLE_FMT_FLTP, in_rate, 0,
                      nullptr);
  swr_init(context);
  const int count = static_cast<int>(samples.size());
  const int room = swr_get_out_samples(context, count);
  std::vector<float> out(room);
  const auto* from = reinterpret_cast<const std::uint8_t*>(samples.data());
  auto* to = reinterpret_cast<std::uint8_t*>(out.data());
  const int made = swr_convert(context, &to, room, &from, count);
  to += made * sizeof(float);
  out.resize(made + swr_convert(context, &to, room - made, nullptr, 0));
  swr_free(&context);
  return out;
}

std::vector<float> in_uneven_pieces(std::span<const float> samples, Resampler resampler,
                                    std::mt19937& random) {
  std::vector<float> out;
  while (!samples.empty()) {
    const auto count = std::min<std::size_t>(random() % 3000, samples.size());
    resampler.push(samples.first(count));
    samples = samples.subspan(count);
    if (random() % 2 == 0) resampler.pull(out);
  }
  resampler.finish(out);
  return out;
}

TEST(Resampler, GivesTheSamplesOfFFmpegBetweenUsualRates) {
  std::mt19937 random(1);
  for (const int in_rate : {8000, 11025, 16000, 22050, 32000, 44100, 48000, 96000, 352800}) {
    for (const int out_rate : {16000, 22050, 44100}) {
      if (in_rate == out_rate) continue;
      SCOPED_TRACE(std::to_string(in_rate) + " Hz to " + std::to_string(out_rate));
      ASSERT_TRUE(Resampler::suits(in_rate, out_rate));
      const auto samples = noise(in_rate / 4 + random() % 1000, random);
      const auto expected = by_ffmpeg(samples, in_rate, out_rate);
      const auto found = in_uneven_pieces(samples, {in_rate, out_rate}, random);
      ASSERT_NEAR(found.size(), expected.size(), 1);  // FFmpeg may leave out the last
      const auto count = std::min(std::ssize(found), std::ssize(expected));
      EXPECT_LT((as_vector(found).head(count) - as_vector(expected).head(count)).cwiseAbs().maxCoeff(),
                1e-5f);
    }
  }
}

TEST(Resampler, KeepsTheLengthOfStreamsShorterThanItsFilter) {
  std::mt19937 random(1);
  for (std::size_t count = 0; count < 200; ++count) {
    EXPECT_EQ(in_uneven_pieces(noise(count, random), {48000, 16000}, random).size(), (count + 2) / 3);
  }
}

TEST(Resampler, RefusesRatesWithALongPeriod) {
  EXPECT_FALSE(Resampler::suits(44101, 16000));
  EXPECT_FALSE(Resampler::suits(12'287'999, 16000));
}

}  // namespace
}  // namespace earmark::dsp
