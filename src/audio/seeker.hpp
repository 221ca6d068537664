#pragma once

#include "audio/container.hpp"
#include "audio/grid.hpp"

namespace earmark::audio {

/// Finds a container's true length and places in it, reading as little as its format allows.
class Seeker {
 public:
  explicit Seeker(Container& container);

  /// The length by the last packets' timestamps, if those can be trusted. It moves the read position.
  std::optional<double> timed_seconds();

  /// Goes to a packet at most a few seconds before `time`. After a failure, rewind the container.
  bool seek(double time);

  /// Says that stretches of so many seconds will be read from these times, which rise.
  void expect(std::span<const double> times, double seconds) const;

 private:
  /// A byte, and about when it plays.
  struct Mark {
    std::int64_t position;
    double time;
  };

  /// Two marks, between which the bit rate is taken to be constant.
  struct Span {
    Mark low;
    Mark high;

    std::int64_t position_at(double time) const;
  };

  bool packets_carry_time() const;
  std::optional<std::int64_t> timestamp_at(double time) const;
  Span span_around(double time) const;
  std::int64_t likely_position(double time) const;
  std::optional<double> land_at(std::int64_t position);
  bool seek_near(double time);
  bool starts_again();

  Container& container_;
  std::optional<Grid> grid_;
  std::vector<Mark> marks_;  ///< in order
  double length_;            ///< in seconds, as far as it is known
};

}  // namespace earmark::audio
