#include "earmark/similar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "collection/collection.hpp"
#include "earmark/scan.hpp"
#include "earmark/text.hpp"
#include "features/musicnn.hpp"
#include "features/signature.hpp"
#include "playlist/choose.hpp"

namespace earmark {

Similar similar(const std::vector<std::string>& paths, std::size_t count, const Settings& settings) {
  using collection::Heard;
  Similar result{.models = collection::audio_models()};
  const auto queries = collection::hear(paths, settings, result.failures);
  std::vector<Vector> signatures;
  for (const auto& query : queries) signatures.push_back(features::signature(query.values));
  if (count == 0) return result;

  // One pass, keeping only the best so far. Few tracks get as far as a look at the disk.
  std::multimap<float, std::pair<Heard, std::size_t>> best;
  const collection::Excludes excludes(settings);
  std::size_t done = 0;
  library::Library(settings).for_each(features::musicnn, [&](const library::Library::Entry& entry) {
    if (++done % 4096 == 0) settings.progress({"Comparing", done});
    if (entry.status != Status::ok) return;
    const auto [like, distance] = playlist::nearest(signatures, features::signature(entry.values));
    if (best.size() == count && distance >= best.rbegin()->first) return;
    const std::string path(entry.path);
    if (std::ranges::count(queries, path, &collection::Query::real_path) > 0 || excludes.match(path) ||
        !collection::is_there(path))
      return;
    best.emplace(distance, std::pair(Heard::of(entry), like));
    if (best.size() > count) best.erase(std::prev(best.end()));
  });

  std::vector<Heard> tracks;
  for (auto& [distance, found] : best) {
    result.neighbours.push_back({found.first.song, distance, queries[found.second].path});
    tracks.push_back(std::move(found.first));
  }
  for (const auto& model : result.models) collection::predict(model, tracks);
  for (std::size_t i = 0; i < tracks.size(); ++i)
    result.neighbours[i].predictions = std::move(tracks[i].predictions);
  return result;
}

std::string to_json(const Neighbour& neighbour, const std::vector<Model>& models) {
  const auto& [song, distance, like, predictions] = neighbour;
  auto line = to_json(Track{.path = song.path,
                            .seconds = song.seconds,
                            .predictions = {predictions.begin(), predictions.end()}},
                      models);
  line.pop_back();
  return line + fmt::format(R"(, "distance": {}, "like": {}, "artist": {}, "title": {}}})",
                            decimal(distance, 5), json_string(like), json_string(song.artist),
                            json_string(song.title));
}

}  // namespace earmark
