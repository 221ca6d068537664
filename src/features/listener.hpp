#pragma once

#include "features/musicnn.hpp"

namespace earmark::features {

/// Averages the musicnn features of the patches that it is given, each at the standard level.
class Listener {
 public:
  explicit Listener(audio::Sound& sound) : sound_(sound) {}

  /// Hears the patch from this sample on. False if the sound ends before it does.
  bool hear(std::int64_t start);

  int sounding() const { return sounding_; }
  Analysis result() const;

 private:
  audio::Sound& sound_;
  std::vector<float> patch_ = std::vector<float>(net::patch_samples);
  Eigen::RowVectorXd sum_ = Eigen::RowVectorXd::Zero(musicnn_columns);
  double weight_ = 0;
  int patches_ = 0, sounding_ = 0;
};

}  // namespace earmark::features
