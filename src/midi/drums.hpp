#pragma once

#include <bitset>

#include "midi/events.hpp"

namespace earmark::midi {

/// Which channels play drums at each time, as a synthesizer that knows GM, GM2, GS and XG has it.
class DrumChannels {
 public:
  explicit DrumChannels(std::vector<Setting> settings);

  /// A setting holds for the notes of its own tick, whichever track they are in.
  bool plays_drums(int channel, double tick) const;

 private:
  struct Span {
    double tick;  ///< when it begins
    std::bitset<channel_count> drums;
  };
  std::vector<Span> spans_;
};

}  // namespace earmark::midi
