#include "features/musicnn.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "features/level.hpp"
#include "features/texture.hpp"
#include "features/treble.hpp"
#include "net/network.hpp"

namespace earmark::features {
namespace {

constexpr int columns = first_texture_column + texture::columns;
constexpr int most_excerpts = 10;
constexpr int slack = 1200;  // samples; a length from timestamps may count the padding of the last packet
constexpr float standard_level = 0.14f;  // RMS, typical of what the network was trained on

/// Averages the patches that it is given, each at the standard level.
class Listener {
 public:
  explicit Listener(audio::Sound& sound) : sound_(sound) {}

  /// Hears the patch from this sample on. False if the sound ends before it does.
  bool hear(std::int64_t start) {
    if (sound_.read(net::sample_rate, start, patch_) < patch_.size()) return false;
    ++patches_;
    const float level = level_of(patch_);
    if (level < silent_level) return true;
    auto samples = as_mutable_vector(patch_).array();
    samples = (samples - samples.mean()) * (standard_level / level);

    thread_local net::Network network;
    Matrix log_mel = network.log_mel(patch_);
    restore_treble(log_mel);
    const auto [pooled, units, tags] = network.run(log_mel);
    const double weight = std::sqrt(level);  // so that the hiss of a fade-out counts for little
    sum_ += weight *
            (Vector(columns) << pooled, units, tags, texture::measure(log_mel)).finished().cast<double>();
    weight_ += weight;
    ++sounding_;
    return true;
  }

  int sounding() const { return sounding_; }

  Analysis result() const {
    const Status status = sounding_ > 0 ? Status::ok : patches_ > 0 ? Status::silent : Status::too_short;
    Analysis analysis{.status = status, .seconds = sound_.seconds()};
    if (status == Status::ok) {
      analysis.dense.resize(columns);
      as_mutable_vector(analysis.dense) = (sum_ / weight_).cast<float>();
    }
    return analysis;
  }

 private:
  audio::Sound& sound_;
  std::vector<float> patch_ = std::vector<float>(net::patch_samples);
  Eigen::RowVectorXd sum_ = Eigen::RowVectorXd::Zero(columns);
  double weight_ = 0;
  int patches_ = 0, sounding_ = 0;
};

/// The first samples of excerpts that are spread evenly. Those of a short clip overlap.
std::vector<std::int64_t> excerpt_starts(std::int64_t samples) {
  const auto room = samples - net::patch_samples - slack;
  if (room <= 0) return {};
  const auto count = std::min<std::int64_t>(2 * room / net::patch_samples + 2, most_excerpts);
  const auto span = std::min(room, samples - samples / most_excerpts);
  std::vector<std::int64_t> starts(count);
  for (int i = 0; i < count; ++i) starts[i] = (room - span) / 2 + span * i / (count - 1);
  return starts;
}

Analysis hear(audio::Sound& sound, bool whole) {
  if (!whole) {
    const auto starts = excerpt_starts(std::llround(sound.seconds() * net::sample_rate));
    Listener excerpts(sound);
    for (const auto start : starts) excerpts.hear(start);
    if (2 * excerpts.sounding() > std::ssize(starts)) return excerpts.result();
  }
  // A track that is mostly silence is heard whole too, since excerpts may have missed its sound.
  Listener all(sound);
  for (std::int64_t start = 0; all.hear(start);) start += net::patch_samples;
  return all.result();
}

std::string column_name(int column) {
  if (column < first_unit_column)
    return fmt::format("channel{}_{}", column / 2, column % 2 == 0 ? "max" : "mean");
  if (column < first_tag_column) return fmt::format("unit{}", column - first_unit_column);
  if (column >= first_texture_column) return texture::column_name(column - first_texture_column);
  auto name = fmt::format("tag_{}", net::tag_names[column - first_tag_column]);
  std::ranges::replace(name, ' ', '_');
  return name;
}

}  // namespace

const FeatureSet musicnn{"musicnn", 1, columns, column_name, hear, true};

}  // namespace earmark::features
