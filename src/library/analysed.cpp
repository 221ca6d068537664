#include "library/analysed.hpp"

#include <algorithm>

namespace earmark::library {

void Analysed::sum_up() {
  std::string message;
  for (const auto& analysis : analyses) {
    if (!analysis) continue;
    if (analysis->status > track.status || message.empty()) message = analysis->message;
    track.status = std::max(track.status, analysis->status);
    track.seconds = std::max(track.seconds, analysis->seconds);
  }
  if (message.empty()) return;
  // The track's own message tells of its cue sheet.
  const bool has_both = track.status == Status::ok && !track.message.empty();
  track.message = has_both ? message + "; " + track.message : message;
}

}  // namespace earmark::library
