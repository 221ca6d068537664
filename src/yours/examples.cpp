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
  std::unordered_map<Key, std::size_t> taken;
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

std::vector<std::size_t> grouped(const std::vector<Key>& keys) {
  std::unordered_map<Key, std::size_t> firsts;
  std::vector<std::size_t> ranks;
  for (const auto key : keys) ranks.push_back(firsts.try_emplace(key, firsts.size()).first->second);
  return ordered_by(ranks);
}

}  // namespace earmark::yours
