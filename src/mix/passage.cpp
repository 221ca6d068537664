#include "mix/passage.hpp"

#include <algorithm>

namespace earmark::mix {

Moment sum_of(std::span<const Moment> moments, Passage passage) {
  return sum_of(moments.subspan(passage.first, passage.size()));
}

Passage best_passage(std::span<const float> scores) {
  Passage best;
  float best_sum = 0;
  std::size_t first = 0;
  float sum = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (sum <= 0) {
      first = i;
      sum = 0;
    }
    sum += scores[i];
    if (sum <= best_sum) continue;
    best = {.first = first, .end = i + 1};
    best_sum = sum;
  }
  return best;
}

Place place_of(const Hearing& hearing, const std::function<float(const Moment&)>& excess) {
  constexpr float gate = 10;            // LU below the track, as for its loudness
  constexpr float most_share = 0.7f;    // of the loud moments; more is all of the track
  constexpr float quiet_score = -0.1f;  // so that a passage can span a pause
  const float quietest = hearing.whole().loudness() - gate;
  std::vector<float> scores;
  float loud = 0;
  float affected = 0;
  for (const auto& moment : hearing.moments) {
    const bool is_loud = moment.loudness() > quietest;
    const bool is_affected = is_loud && excess(moment) > 0;
    loud += is_loud ? 1 : 0;
    affected += is_affected ? 1 : 0;
    const float score = is_affected ? 1 : -1;
    scores.push_back(is_loud ? score : quiet_score);
  }
  const auto passage = best_passage(scores);
  const bool is_most = static_cast<float>(passage.size()) > most_share * static_cast<float>(scores.size());
  if (passage.size() == 0 || is_most || affected > most_share * loud) return {};
  return {.kind = Place::Kind::mostly, .passage = passage};
}

}  // namespace earmark::mix
