#include "earmark/similar.hpp"

#include <map>

#include "collection/jobs.hpp"
#include "collection/paths.hpp"
#include "earmark/scan.hpp"
#include "features/signature.hpp"
#include "library/analyse.hpp"
#include "neighbours/nearest.hpp"

namespace earmark {
namespace {

constexpr std::size_t tracks_between_reports = 4096;

}  // namespace

Similar collection::nearest(const std::vector<std::string>& names, std::size_t count,
                            library::Library& library, const Answerer& answerer, const Settings& settings) {
  Similar result{.models = answerer.models()};
  const auto files = library::files_named(names, answerer.sets());
  const auto seeds = hear(files, library, answerer, settings, result.failures);
  std::vector<Vector> signatures;
  for (const auto& seed : seeds) signatures.push_back(features::signature(sound_of(seed.analysed)));
  if (count == 0) return result;

  // One pass, keeping only the best so far. Few tracks get as far as a look at the disk.
  std::multimap<float, std::pair<Analysed, std::size_t>> best;
  const Excludes excludes(settings);
  std::size_t done = 0;
  library.for_each_values(*answerer.sets()[0], [&](TrackId id, std::span<const float> sound) {
    if (++done % tracks_between_reports == 0) settings.progress({"Comparing", done});
    const auto [seed, distance] = neighbours::nearest(signatures, features::signature(sound));
    if (best.size() == count && distance >= best.rbegin()->first) return;
    auto analysed = library.track(id, answerer.sets());
    if (!analysed) return;
    const auto& track = analysed->track;
    if (is_among(track, seeds) || excludes.match(track.path) || !is_there(track.path)) return;
    best.emplace(distance, std::pair(std::move(*analysed), seed));
    if (best.size() > count) best.erase(std::prev(best.end()));
  });

  std::vector<Analysed> tracks;
  for (auto& [distance, found] : best) {
    result.neighbours.push_back({.distance = distance, .like = seeds[found.second].name});
    tracks.push_back(std::move(found.first));
  }
  answerer.answer(tracks);
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    auto& neighbour = result.neighbours[i];
    neighbour.song = std::move(tracks[i].track);
    neighbour.predictions = neighbour.song.predictions.or_blank();
  }
  return result;
}

Similar similar(const std::vector<std::string>& queries, std::size_t count, const Settings& settings,
                const std::vector<Model>& own_models) {
  library::Library library(settings);
  return collection::nearest(queries, count, library,
                             collection::Answerer(audio_models(own_models), settings), settings);
}

}  // namespace earmark
