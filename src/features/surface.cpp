#include "features/surface.hpp"

#include <algorithm>
#include <array>

#include "dsp/autocorrelation.hpp"
#include "dsp/spectrum.hpp"
#include "features/level.hpp"

namespace earmark::features {
namespace {

constexpr int rate = 8000;  // Hz, and the samples in a texture window
constexpr std::int64_t most_windows = 30;
constexpr int frame_size = 512;  // samples in an analysis window
constexpr int frames = 15;       // the analysis windows of one texture window
constexpr int rhythm_samples = 2 * rate;
constexpr int rhythm_step = 8;

constexpr std::array<std::string_view, 18> names = {"lowEnergy",
                                                    "size",
                                                    "wavZero_mean",
                                                    "wavZero_std",
                                                    "wavAvAmpl_mean",
                                                    "wavAvAmpl_std",
                                                    "wavAvDif_mean",
                                                    "wavAvDif_std",
                                                    "centroid_mean",
                                                    "centroid_std",
                                                    "flux_mean",
                                                    "flux_std",
                                                    "maxL_mean",
                                                    "maxL_std",
                                                    "maxH_mean",
                                                    "maxH_std",
                                                    "a0",
                                                    "a1"};
/// Indices into `names`, in the paper's order.
constexpr std::array selected = {16, 17, 8, 9, 10, 0, 15, 12, 3, 4, 5, 6, 1};

/// The two highest peaks of the autocorrelation at 1 kHz, as shares of the five highest.
std::array<float, 2> rhythm(std::span<const float> fragment) {
  constexpr Index size = rhythm_samples / rhythm_step;
  constexpr Index reach = 50;          // a peak is the highest within this many lags of it,
  constexpr Index highest_lags = 600;  // and among this many highest of all
  const Vector sums =
      dsp::autocorrelation(Vector(as_vector(fragment)(Eigen::seqN(0, size, rhythm_step))), size)
          .tail(size - 1);
  Vector ranked = sums;
  std::nth_element(ranked.begin(), ranked.begin() + highest_lags - 1, ranked.end(), std::greater());
  std::vector<float> peaks;
  for (Index i = reach; i < sums.size(); ++i) {
    const auto around = sums.segment(i - reach, std::min(2 * reach + 1, sums.size() - i + reach));
    if (sums[i] >= ranked[highest_lags - 1] && sums[i] >= around.maxCoeff()) peaks.push_back(sums[i]);
  }
  std::ranges::sort(peaks, std::greater());
  peaks.resize(5);
  const float total = as_vector(peaks).sum();
  if (total <= 0) return {};
  return {peaks[0] / total, peaks[1] / total};
}

void add_texture(std::span<const float> window, float seconds, dsp::Spectrum& spectrum,
                 std::vector<float>& row) {
  constexpr Index bins = frame_size / 2;
  constexpr Index steps = frame_size - 1;
  const auto wave = Matrix::Map(window.data(), frames, frame_size).array();
  const Matrix magnitudes = spectrum.power(window, frame_size).bottomRows(bins).cwiseSqrt();
  const Vector energies = wave.square().rowwise().sum().transpose();
  const Vector centroids = (Vector::LinSpaced(bins, 1, bins) * magnitudes).array() /
                           magnitudes.colwise().sum().array().max(1e-12f);

  row.push_back(100.0f * static_cast<float>((energies.array() < energies.mean()).count()) / frames);
  row.push_back(seconds);
  const auto add = [&](const Vector& metric) { row.insert(row.end(), {metric.mean(), deviation(metric)}); };
  const auto earlier = wave.leftCols(steps);
  const auto later = wave.rightCols(steps);
  const auto zero_crossings = ((earlier >= 0) != (later >= 0)).rowwise().count();
  add(zero_crossings.cast<float>().transpose());                             // wavZero
  add((wave.rowwise().maxCoeff() - wave.rowwise().minCoeff()).transpose());  // wavAvAmpl
  add((later - earlier).abs().rowwise().sum().transpose() / frame_size);     // wavAvDif
  add(centroids);
  add((centroids.tail(frames - 1) - centroids.head(frames - 1)).cwiseAbs());  // flux
  add(magnitudes.topRows(bins / 2).colwise().maxCoeff());                     // maxL
  add(magnitudes.bottomRows(bins / 2).colwise().maxCoeff());                  // maxH
}

/// The exact length in samples. Sound::seconds may be a packet out.
std::int64_t length_of(audio::Sound& sound) {
  std::vector<float> tail(std::size_t{4} * rate);
  const auto start = std::max<std::int64_t>(std::llround(sound.seconds() - 2) * rate, 0);
  return start + static_cast<std::int64_t>(sound.read(rate, start, tail));
}

Analysis hear(audio::Sound& sound, bool) {
  const auto length = length_of(sound);
  const auto windows = std::min(length / rate, most_windows);
  std::vector<float> samples((windows + 1) * rate);  // the last window's rhythm reaches a second further
  samples.resize(sound.read(rate, (length - windows * rate) / 2, samples));
  Analysis analysis{.status = status_of(samples, sound.seconds()), .seconds = sound.seconds()};
  if (std::ssize(samples) < rhythm_samples) analysis.status = Status::too_short;
  if (analysis.status != Status::ok) return analysis;

  dsp::Spectrum spectrum(Vector::Ones(frame_size), frame_size);
  const std::span all(samples);
  for (std::size_t at = 0; at + rate <= std::min<std::size_t>(all.size(), windows * rate); at += rate) {
    add_texture(all.subspan(at, std::size_t{frames} * frame_size), static_cast<float>(length) / rate,
                spectrum, analysis.dense);
    std::ranges::copy(rhythm(all.subspan(std::min(at, all.size() - rhythm_samples))),
                      std::back_inserter(analysis.dense));
  }
  return analysis;
}

Analysis hear_selected(audio::Sound& sound, bool whole) {
  auto analysis = hear(sound, whole);
  const Matrix kept = Matrix::Map(analysis.dense.data(), std::ssize(analysis.dense) / std::ssize(names),
                                  names.size())(Eigen::all, selected);
  analysis.dense.assign(kept.data(), kept.data() + kept.size());
  return analysis;
}

}  // namespace

const FeatureSet surface{.name = "surface",
                         .version = 1,
                         .columns = names.size(),
                         .column_name = [](int column) { return std::string(names[column]); },
                         .extract = hear};
const FeatureSet surface13{.name = "surface13",
                           .version = 1,
                           .columns = selected.size(),
                           .column_name = [](int column) { return std::string(names[selected[column]]); },
                           .extract = hear_selected};

}  // namespace earmark::features
