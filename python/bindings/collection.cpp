#include "earmark/collection.hpp"

#include <nanobind/stl/map.h>

#include "earmark/report.hpp"
#include "rows.hpp"

namespace earmark::python {
namespace {

using SharedCollection = Guarded<Collection>;

/// The rows of the tracks that `get` gives. The models are taken in the same turn, since a correction may
/// change them.
nb::list rows_from(SharedCollection& shared, const std::function<std::vector<Track>(Collection&)>& get) {
  std::vector<Model> models;
  const auto tracks = shared.call([&](Collection& collection) {
    auto found = get(collection);
    models = collection.models();
    return found;
  });
  nb::list rows;
  Rows(models, Rows::Names::with).append(tracks, rows);
  return rows;
}

nb::list scan(SharedCollection& shared, const Paths& paths) {
  return rows_from(shared, [&](Collection& collection) {
    std::vector<Track> tracks;
    collection.scan(paths, [&](const Track& track) { tracks.push_back(track); });
    return tracks;
  });
}

nb::object find(SharedCollection& shared, TrackId id) {
  const auto rows = rows_from(shared, [&](Collection& collection) {
    std::vector<Track> tracks;
    if (auto track = collection.find(id)) tracks.push_back(std::move(*track));
    return tracks;
  });
  return nb::len(rows) == 0 ? nb::none() : nb::object(rows[0]);
}

nb::tuple query(SharedCollection& shared, const std::filesystem::path& folder, const std::string& words,
                const std::map<std::string, std::string>& labels,
                const std::map<std::string, std::pair<double, double>>& ranges, std::size_t offset,
                std::size_t limit) {
  Query wanted{.folder = folder, .words = words, .offset = offset, .limit = limit};
  for (const auto& [model, label] : labels) wanted.labels.push_back({.model = model, .label = label});
  for (const auto& [model, range] : ranges) {
    wanted.ranges.push_back({.model = model, .least = range.first, .most = range.second});
  }
  std::size_t total = 0;
  const auto rows = rows_from(shared, [&](Collection& collection) {
    auto page = collection.query(wanted);
    total = page.total;
    return std::move(page.tracks);
  });
  return nb::make_tuple(rows, total);
}

nb::list nearest(SharedCollection& shared, const Paths& paths, std::size_t count) {
  const std::vector<std::string> names(paths.begin(), paths.end());
  return rows_of(shared.call(&Collection::nearest, names, count));
}

std::size_t forget(SharedCollection& shared, const std::filesystem::path& path) {
  return shared.call(&Collection::forget, path);
}

void report(const std::filesystem::path& output, const std::vector<Model>& models, const Settings& settings) {
  const nb::gil_scoped_release released;
  check_output(output, page_format);
  const auto copy = save_output(output, to_html(overview(settings, models), output));
  tell_of_copy(output, copy, settings);
}

}  // namespace

void bind_collection(nb::module_& module) {
  nb::class_<SharedCollection>(module, "Collection")
      .def(nb::init<const Settings&, const std::vector<Model>&>())
      .def("scan", scan)
      .def("find", find)
      .def("query", query)
      .def("nearest", nearest)
      .def("forget", forget);
  module.def("report", report);
}

}  // namespace earmark::python
