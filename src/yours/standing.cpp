#include "yours/standing.hpp"

#include "yours/questions.hpp"

namespace earmark::yours {
namespace {

constexpr std::size_t sample_size = 1000;  // tracks, which give a share to within 3%
constexpr std::size_t fewest_groups = 10;  // artists with examples, below which no accuracy is given

struct Mean {
  double sum = 0;
  double count = 0;

  void add(double value, double weight = 1) {
    sum += weight * value;
    count += weight;
  }
  double value() const { return count > 0 ? sum / count : 0; }
};

}  // namespace

Standing standing_of(Learner& learner) {
  const auto& store = learner.store();
  Standing standing;
  std::size_t with_label = 0;
  std::size_t open = 0;
  std::vector<const Roster::Entry*> sample;
  for (const auto& track : learner.roster().entries()) {
    const Example example{.track = &track, .evidence = store.evidence_of(track.recording)};
    if (example.evidence != nullptr && example.is_answer()) {
      ++standing.answered;
      with_label += !example.evidence->none;
      continue;
    }
    ++open;
    standing.tagged += example.evidence != nullptr && example.is_tag();
    if (sample.size() < sample_size) sample.push_back(&track);
  }

  const auto pool = pool_of(learner, std::move(sample));
  const float threshold = sure_threshold();
  Mean heard;
  Mean sure;
  Mean confidence;  // for artists that it was not told about
  for (Index i = 0; i < std::ssize(pool.tracks); ++i) {
    heard.add(pool.sounds.is_heard(i));
    const bool is_guessed = pool.sounds.is_music(i) && !store.genres().empty();
    const float best = is_guessed ? pool.probabilities.row(i).maxCoeff() : 0;
    sure.add(best >= threshold);
    const auto& track = *pool.tracks[i];
    const bool is_told = store.evidence_of(track.recording) != nullptr || learner.votes().knows(track.names);
    if (is_guessed && !is_told) confidence.add(best);
  }
  const auto others = static_cast<double>(open);
  standing.tracks = standing.answered + static_cast<std::size_t>(std::llround(heard.value() * others));
  if (standing.tracks == 0) return standing;
  standing.sure = std::min(
      (static_cast<double>(with_label) + sure.value() * others) / static_cast<double>(standing.tracks), 1.0);

  // The examples are the hardest tracks, so their held-out accuracy would understate that of the library. It
  // counts for them alone, and the tracks of other artists count by their calibrated confidence.
  const auto counts = learner.counts();
  if (counts.groups < fewest_groups) return standing;
  const auto examples = static_cast<double>(counts.examples);
  Mean accuracy;
  accuracy.add(static_cast<double>(counts.right) / examples, examples);
  if (confidence.count > 0) accuracy.add(confidence.value(), confidence.count / heard.count * others);
  standing.accuracy = accuracy.value();
  return standing;
}

}  // namespace earmark::yours
