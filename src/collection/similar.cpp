#include "earmark/similar.hpp"

#include <map>

#include "collection/jobs.hpp"
#include "collection/midi_distance.hpp"
#include "collection/models.hpp"
#include "collection/paths.hpp"
#include "earmark/scan.hpp"
#include "features/joined.hpp"
#include "features/midi_sets.hpp"
#include "features/signature.hpp"
#include "library/analyse.hpp"
#include "neighbours/nearest.hpp"

namespace earmark {
namespace collection {
namespace {

using features::Analysis;
using features::Medium;

constexpr std::size_t tracks_between_reports = 4096;

/// How tracks of one medium are compared.
struct Search {
  const features::FeatureSet* set;
  std::vector<Seed> seeds;
  std::function<std::pair<std::size_t, float>(const Analysis&)> nearest_seed;  ///< and its distance
};

std::vector<library::File> files_for(const features::FeatureSet* set, const std::vector<std::string>& names) {
  return library::files_named(names, {&set, 1});
}

/// A search is among MIDI files if some are named, and no audio.
bool are_midi(const std::vector<std::string>& names) {
  const auto files = files_for(&features::usual_set(Medium::audio), names);
  const auto is_usable = [](const library::File& file) { return file.problem.empty(); };
  return std::ranges::none_of(files, is_usable) &&
         std::ranges::count(files, Medium::midi, &library::File::medium) > 0;
}

/// The nearest `count` tracks, with their answers.
std::vector<Neighbour> run(const Search& search, std::size_t count, library::Library& library,
                           const Answerer& answerer, const Settings& settings) {
  if (count == 0) return {};

  // One pass, keeping only the best so far. Few tracks get as far as a look at the disk.
  std::multimap<float, std::pair<Analysed, std::size_t>> best;
  const Excludes excludes(settings);
  std::size_t done = 0;
  library.for_each_analysis(*search.set, [&](TrackId id, const Analysis& analysis) {
    if (++done % tracks_between_reports == 0) settings.progress({"Comparing", done});
    const auto [seed, distance] = search.nearest_seed(analysis);
    if (best.size() == count && distance >= best.rbegin()->first) return;
    auto analysed = library.track(id, answerer.sets());
    if (!analysed) return;
    const auto& track = analysed->track;
    if (is_among(track, search.seeds) || excludes.match(track.path) || !is_there(track.path)) return;
    best.emplace(distance, std::pair(std::move(*analysed), seed));
    if (best.size() > count) best.erase(std::prev(best.end()));
  });

  std::vector<Neighbour> neighbours;
  std::vector<Analysed> tracks;
  for (auto& [distance, found] : best) {
    neighbours.push_back({.distance = distance, .like = search.seeds[found.second].name});
    tracks.push_back(std::move(found.first));
  }
  answerer.answer(tracks);
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    neighbours[i].song = std::move(tracks[i].track);
    neighbours[i].predictions = neighbours[i].song.predictions.or_blank();
  }
  return neighbours;
}

Similar nearest_audio(const std::vector<std::string>& names, std::size_t count, library::Library& library,
                      const Answerer& answerer, const Settings& settings) {
  Similar result{.models = answerer.models()};
  Search search{.set = answerer.sets()[0]};
  auto files = files_for(search.set, names);
  for (auto& file : files) {
    if (file.medium == Medium::midi) file.problem = "MIDI cannot be compared with audio; name it by itself";
  }
  search.seeds = hear(files, library, answerer, settings, result.failures);
  std::vector<Vector> signatures;
  for (const auto& seed : search.seeds) signatures.push_back(features::signature(sound_of(seed.analysed)));
  search.nearest_seed = [&](const Analysis& analysis) {
    return neighbours::nearest(signatures, features::signature(analysis.dense));
  };
  result.neighbours = run(search, count, library, answerer, settings);
  return result;
}

/// Those of `own_models` that are for audio have nothing to say here.
Similar nearest_midi(const std::vector<std::string>& names, std::size_t count, library::Library& library,
                     std::vector<Model> own_models, const Settings& settings) {
  std::erase_if(own_models, [](const Model& model) {
    return features::Joined(model.features()).medium() != Medium::midi;
  });
  constexpr Medium media[] = {Medium::midi};
  const Answerer answerer(models_for(media, own_models));
  Similar result{.models = answerer.models()};

  // The built-in model's features, even if one of the person's has taken its place.
  const Answerer reader({Model::built_in("composer")});
  Search search{.set = &features::composition_set};
  search.seeds = hear(files_for(search.set, names), library, reader, settings, result.failures);
  MidiDistance distance;
  for (const auto& seed : search.seeds) distance.add_seed(seed.analysed.analyses.back().value().sparse[0]);
  search.nearest_seed = [&](const Analysis& analysis) { return distance.nearest(analysis.sparse[0]); };
  result.neighbours = run(search, count, library, answerer, settings);
  return result;
}

}  // namespace

Similar nearest(const std::vector<std::string>& names, std::size_t count, library::Library& library,
                const Answerer& answerer, const Settings& settings) {
  if (are_midi(names)) return nearest_midi(names, count, library, answerer.models(), settings);
  return nearest_audio(names, count, library, answerer, settings);
}

}  // namespace collection

Similar similar(const std::vector<std::string>& queries, std::size_t count, const Settings& settings,
                const std::vector<Model>& own_models) {
  library::Library library(settings);
  if (collection::are_midi(queries))
    return collection::nearest_midi(queries, count, library, own_models, settings);
  const collection::Answerer answerer(audio_models(own_models), settings);
  return collection::nearest_audio(queries, count, library, answerer, settings);
}

}  // namespace earmark
