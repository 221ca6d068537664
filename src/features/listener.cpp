#include "features/listener.hpp"

#include "features/level.hpp"
#include "features/treble.hpp"
#include "net/network.hpp"

namespace earmark::features {

bool Listener::hear(std::int64_t start) {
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
  Vector row(musicnn_columns);
  row << pooled, units, tags, texture::measure(log_mel);
  sum_ += weight * row.cast<double>();
  weight_ += weight;
  ++sounding_;
  return true;
}

Analysis Listener::result() const {
  Analysis analysis{.status = patches_ > 0 ? Status::silent : Status::too_short, .seconds = sound_.seconds()};
  if (sounding_ > 0) {
    analysis.status = Status::ok;
    analysis.dense.resize(musicnn_columns);
    as_mutable_vector(analysis.dense) = (sum_ / weight_).cast<float>();
  }
  return analysis;
}

}  // namespace earmark::features
