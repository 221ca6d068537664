#include "yours/examples.hpp"

#include <algorithm>
#include <numeric>

namespace earmark::yours {
namespace {

/// The places of the ranks, the lowest first. Ties keep their order.
std::vector<std::size_t> ordered_by(const std::vector<std::size_t>& ranks) {
  std::vector<std::size_t> places(ranks.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, {}, [&](std::size_t place) { return ranks[place]; });
  return places;
}

}  // namespace

bool is_answered(const Roster::Entry& track, const word::Store& store) {
  const Example example{.track = &track, .evidence = store.evidence_of(track.recording)};
  return example.evidence != nullptr && example.is_answer();
}

std::vector<Example> examples_in(const Roster& roster, const word::Store& store) {
  std::vector<Example> examples;
  std::unordered_map<word::Recording, Example> corrections;
  for (const auto& track : roster.entries()) {
    const Example example{.track = &track, .evidence = store.evidence_of(track.recording)};
    if (track.is_copy || example.evidence == nullptr) continue;
    if (example.is_tag()) {
      examples.push_back(example);
    } else {
      corrections.emplace(track.recording, example);
    }
  }
  // The log is read backwards, so that a recording that was corrected twice goes by its last correction.
  const auto tags = std::ssize(examples);
  const auto log = store.changed_since(0);
  for (auto recording = log.rbegin(); recording != log.rend() && !corrections.empty(); ++recording) {
    if (const auto found = corrections.extract(*recording)) examples.push_back(found.mapped());
  }
  std::reverse(examples.begin() + tags, examples.end());
  return examples;
}

std::vector<Example> thinned(const std::vector<Example>& examples, std::size_t count) {
  if (examples.size() <= count) return examples;
  std::unordered_map<Hash, std::size_t> taken;
  std::vector<std::size_t> ranks(examples.size());
  for (std::size_t age = 0; age < examples.size(); ++age) {
    const auto place = examples.size() - 1 - age;
    const auto round = taken[examples[place].track->album_or_self()]++;
    ranks[place] = round * examples.size() + age;
  }
  auto places = ordered_by(ranks);
  places.resize(count);
  std::ranges::sort(places);
  std::vector<Example> kept;
  for (const auto place : places) kept.push_back(examples[place]);
  return kept;
}

std::vector<Example> by_artist(const std::vector<Example>& examples) {
  std::unordered_map<Hash, std::size_t> rank_of_group;
  std::vector<std::size_t> ranks;
  for (const auto& example : examples) {
    const auto found = rank_of_group.try_emplace(example.track->group(), rank_of_group.size()).first;
    ranks.push_back(found->second);
  }
  std::vector<Example> ordered;
  for (const auto place : ordered_by(ranks)) ordered.push_back(examples[place]);
  return ordered;
}

std::vector<TrackId> ids_of(const std::vector<Example>& examples) {
  std::vector<TrackId> ids;
  for (const auto& example : examples) ids.push_back(example.track->id);
  return ids;
}

}  // namespace earmark::yours
