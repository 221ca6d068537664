#include "yours/votes.hpp"

#include <algorithm>

namespace earmark::yours {
namespace {

// The consistency that is expected before any is seen, and what that weighs, in albums or artists.
constexpr float usual_album_consistency = 0.95f;
constexpr float usual_artist_consistency = 0.75f;
constexpr float weight_of_usual = 3;

constexpr float half_weight = 0.2f;  // the total weight at which votes have half their effect

// A label with all the votes gains by the odds of the consistency, times this: Bayes' rule for a choice among
// about so many labels. Its probability is raised a little first, so that the sound cannot rule it out.
constexpr float rival_labels = 6;
constexpr float least_probability = 0.1f;

/// Cohen's kappa over the groups, drawn towards what is usual. It is near 0 for someone who sorts by mood.
float consistency_of(const std::unordered_map<Hash, Tally>& groups, float chance, float usual) {
  float sum = weight_of_usual * usual;
  float count = weight_of_usual;
  for (const auto& [key, tally] : groups) {
    const auto agreement = tally.agreement();
    if (!agreement || chance >= 1) continue;
    sum += (*agreement - chance) / (1 - chance);
    ++count;
  }
  return std::clamp(sum / count, 0.f, usual_album_consistency);
}

}  // namespace

void Tally::add(int label, float weight) {
  auto share = std::ranges::find(shares_, label, &Share::label);
  if (share == shares_.end()) share = shares_.insert(share, {.label = label});
  share->weight += weight;
  ++share->count;
  ++count_;
}

void Tally::apply(Eigen::Ref<Vector> probabilities, float consistency) const {
  float weight = 0;
  for (const auto& share : shares_) weight += share.weight;
  const float reliability = consistency * weight / (weight + half_weight);
  float total = 1;
  for (const auto& share : shares_) {
    const float gain = reliability / (1 - reliability) * rival_labels * share.weight / weight *
                       (probabilities[share.label] + least_probability);
    probabilities[share.label] += gain;
    total += gain;
  }
  probabilities /= total;
}

std::optional<float> Tally::agreement() const {
  if (count_ < 2) return {};
  std::size_t pairs = 0;
  for (const auto& share : shares_) pairs += share.count * (share.count - 1);
  return static_cast<float>(pairs) / static_cast<float>(count_ * (count_ - 1));
}

Votes::Votes(const std::vector<Example>& examples) {
  Tally all;
  // An album's first example is its one vote for the artist. Going backwards, that is a correction if it has
  // one.
  for (auto place = examples.size(); place > 0; --place) {
    const auto& example = examples[place - 1];
    const auto& names = example.track->names;
    const auto& labels = example.evidence->is;
    if (labels.empty()) continue;
    auto* album = names.album != 0 ? &albums_[names.album] : nullptr;
    const bool is_first = album == nullptr || album->count() == 0;
    const float weight = example.evidence->weight() / static_cast<float>(labels.size());
    for (const int label : labels) {
      if (album != nullptr) album->add(label, weight);
      if (is_first && names.artist != 0) artists_[names.artist].add(label, weight);
      if (is_first) all.add(label, weight);
    }
  }
  const float chance = all.agreement().value_or(0);
  album_consistency_ = consistency_of(albums_, chance, usual_album_consistency);
  artist_consistency_ =
      consistency_of(artists_, chance, std::min(usual_artist_consistency, album_consistency_));
}

void Votes::apply(Names names, Eigen::Ref<Vector> probabilities) const {
  if (const auto album = albums_.find(names.album); album != albums_.end()) {
    album->second.apply(probabilities, album_consistency_);
  } else if (const auto artist = artists_.find(names.artist); artist != artists_.end()) {
    artist->second.apply(probabilities, artist_consistency_);
  }
}

}  // namespace earmark::yours
