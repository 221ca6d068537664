#include "index/sounds.hpp"

#include "base/parallel.hpp"
#include "collection/jobs.hpp"
#include "features/signature.hpp"
#include "neighbours/duplicates.hpp"
#include "neighbours/map.hpp"

namespace earmark::index {

using features::Medium;

Layout layout_of(library::Library& library, const std::unordered_map<TrackId, double>& lengths,
                 const Settings& settings) {
  Layout layout;
  auto& points = layout.points;
  std::vector<double> seconds;
  Matrix signatures(std::ssize(lengths), features::signature_size);
  library.for_each_values(features::usual_set(Medium::audio), [&](TrackId id, std::span<const float> sound) {
    if (!lengths.contains(id)) return;
    signatures.row(std::ssize(points)) = features::signature(sound);
    seconds.push_back(lengths.at(id));
    points.push_back({.id = id});
  });
  if (points.empty()) return layout;

  const auto rows = signatures.topRows(std::ssize(points));
  Matrix positions;
  Indices firsts;
  const auto progress = [&] { return Progress{.task = "Drawing the map", .done = points.size()}; };
  run_in_parallel(settings, progress, [&] {
    positions = neighbours::map_of(rows);
    firsts = neighbours::first_copies(rows, seconds, features::duplicate_distance(Medium::audio));
  });
  std::map<TrackId, std::vector<TrackId>> copies;
  for (Index i = 0; i < rows.rows(); ++i) {
    points[i].position = {positions(i, 0), positions(i, 1)};
    if (firsts[i] != i) copies[points[firsts[i]].id].push_back(points[i].id);
  }
  for (auto& [first, set] : copies) {
    set.insert(set.begin(), first);
    layout.duplicates.push_back(std::move(set));
  }
  return layout;
}

std::vector<std::pair<TrackId, float>> neighbours_of(const Track& track, std::size_t count,
                                                     library::Library& library, const Settings& settings) {
  const collection::Answerer no_answers(std::vector<Model>{});
  std::vector<std::pair<TrackId, float>> found;
  for (const auto& neighbour :
       collection::nearest({name_of(track)}, count, library, no_answers, settings).neighbours) {
    found.emplace_back(neighbour.song.id, neighbour.distance);
  }
  return found;
}

}  // namespace earmark::index
