#include "meter/hear.hpp"

#include <algorithm>
#include <future>
#include <numbers>

#include "audio/part.hpp"
#include "meter/clipping.hpp"
#include "meter/loudness.hpp"
#include "meter/spectra.hpp"
#include "meter/true_peak.hpp"
#include "mix/hearing.hpp"

namespace earmark::meter {
namespace {

constexpr std::size_t most_moments = 1200;
constexpr std::size_t longest_envelope = std::size_t{600} * mix::blocks_a_second;

/// A row for each channel, with its gain into the left and the right, as in ITU-R BS.775.
Matrix downmix_for(const std::vector<audio::Speaker>& speakers) {
  using enum audio::Speaker;
  constexpr float half_power = std::numbers::sqrt2_v<float> / 2;
  if (speakers.size() == 1) return Matrix::Ones(1, 2);
  Matrix gains = Matrix::Zero(std::ssize(speakers), 2);
  for (Index i = 0; i < gains.rows(); ++i) {
    const auto speaker = speakers[i];
    const float gain = speaker == left || speaker == right ? 1 : half_power;
    if (speaker == left || speaker == left_surround || speaker == centre) gains(i, 0) = gain;
    if (speaker == right || speaker == right_surround || speaker == centre) gains(i, 1) = gain;
  }
  return gains;
}

/// The length, the energies of left and right, and the peak of some interleaved stereo.
mix::Moment levels_of(std::span<const float> stereo, int rate) {
  const Eigen::Map<const Eigen::Array2Xf> frames(stereo.data(), 2, std::ssize(stereo) / 2);
  Eigen::Array2f energies = Eigen::Array2f::Zero();
  for (const auto& frame : frames.colwise()) energies += frame.square();  // in one pass, unlike rowwise()
  energies /= static_cast<float>(rate);
  const float seconds = static_cast<float>(frames.cols()) / static_cast<float>(rate);
  const float peak = as_vector(stereo).cwiseAbs().maxCoeff();
  return {.seconds = seconds, .left = energies[0], .right = energies[1], .at_peak = peak * peak * seconds};
}

/// Joins neighbours, so that a long track takes no more room than one of 20 minutes.
std::vector<mix::Moment> thinned(std::span<const mix::Moment> moments) {
  const auto group = (moments.size() + most_moments - 1) / most_moments;
  std::vector<mix::Moment> joined;
  for (std::size_t first = 0; first < moments.size(); first += group) {
    joined.push_back(mix::sum_of(moments.subspan(first, std::min(group, moments.size() - first))));
  }
  return joined;
}

class Meters {
 public:
  explicit Meters(const audio::Channels& sound)
      : hearing_{.rate = sound.rate(),
                 .channels = static_cast<int>(sound.speakers().size()),
                 .is_lossless = sound.is_lossless()},
        downmix_(downmix_for(sound.speakers())),
        loudness_(sound.speakers(), sound.rate()),
        true_peak_(sound.speakers().size(), sound.rate()),
        clipping_(sound.speakers().size()),
        spectra_(sound.rate()) {}

  std::int64_t moment_frames() const { return loudness_.block_frames() * mix::blocks_a_second; }

  void add(std::span<const float> samples) {
    const auto stereo = in_stereo(samples);
    auto& moment = hearing_.moments.emplace_back(levels_of(stereo, hearing_.rate));
    moment.weighted = static_cast<float>(loudness_.add(samples) * mix::power_of(hearing_.playing_gain()));
    spectra_.add(stereo, moment);
    true_peak_.add(samples);
    clipping_.add(samples);
  }

  mix::Hearing finish() && {
    const auto clipped = clipping_.counts();
    const auto samples_a_second = static_cast<float>(hearing_.rate * hearing_.channels);
    for (std::size_t i = 0; i < clipped.size(); ++i)
      hearing_.moments[i].clipped = clipped[i] / samples_a_second;
    hearing_.moments = thinned(hearing_.moments);
    hearing_.loudness = loudness_.integrated();
    hearing_.loudness_range = loudness_.range();
    hearing_.true_peak = true_peak_.finish();
    hearing_.spectrum = spectra_.usual();
    const std::span powers = loudness_.block_powers();
    std::ranges::transform(powers.first(std::min(powers.size(), longest_envelope)),
                           std::back_inserter(hearing_.envelope), mix::decibels);
    return std::move(hearing_);
  }

 private:
  std::span<const float> in_stereo(std::span<const float> samples) {
    const Index channels = hearing_.channels;
    if (channels == 2) return samples;
    const Eigen::Map<const Matrix> frames(samples.data(), std::ssize(samples) / channels, channels);
    stereo_ = frames.lazyProduct(downmix_);
    return {stereo_.data(), static_cast<std::size_t>(stereo_.size())};
  }

  mix::Hearing hearing_;
  Matrix downmix_;
  Matrix stereo_;
  Loudness loudness_;
  TruePeak true_peak_;
  Clipping clipping_;
  Spectra spectra_;
};

}  // namespace

features::Analysis hear(audio::Channels& sound, int file_mark) {
  if (sound.speakers().empty()) return {.status = Status::too_short};
  Meters meters(sound);
  const double frames_a_second = sound.rate();
  const auto moment_frames = meters.moment_frames();
  std::size_t frames = 0;

  // Decoding takes about as long as the meters, so they work on each moment while the next is decoded.
  std::vector<float> moment;
  std::future<void> metering = std::async(std::launch::deferred, [] {});
  for (auto samples = sound.read(moment_frames); !samples.empty(); samples = sound.read(moment_frames)) {
    metering.get();
    moment.assign(samples.begin(), samples.end());
    metering = std::async(std::launch::async, [&] { meters.add(moment); });
    frames += samples.size() / sound.speakers().size();
    audio::check_length(static_cast<double>(frames) / frames_a_second);
  }
  metering.get();

  const double seconds = static_cast<double>(frames) / frames_a_second;
  if (seconds < 1) return {.status = Status::too_short, .seconds = seconds};
  auto hearing = std::move(meters).finish();
  hearing.file_mark = file_mark;
  return {.seconds = seconds, .dense = mix::packed(hearing)};
}

}  // namespace earmark::meter
