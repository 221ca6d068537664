#pragma once

#include "audio/container.hpp"
#include "audio/grid.hpp"

namespace earmark::audio {

/// Finds a container's true length and places in it, reading as little as its format allows.
class Seeker {
 public:
  explicit Seeker(Container& container) : container_(container) {}

  /// The length by the last packets' timestamps, if those can be trusted. It moves the read position.
  std::optional<double> timed_seconds();

  /// Goes to a packet at most a few seconds before `time`. After a failure, rewind the container.
  bool seek(double time);

 private:
  std::optional<double> land_at(std::int64_t position);
  bool seek_near(double time);
  bool starts_again();

  Container& container_;
  std::optional<Grid> grid_;
};

}  // namespace earmark::audio
