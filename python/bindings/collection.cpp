#include "earmark/collection.hpp"

#include <nanobind/stl/map.h>

#include <algorithm>
#include <mutex>

#include "rows.hpp"

namespace earmark::python {
namespace {

/// A Collection that Python's threads take turns at.
class SharedCollection {
 public:
  SharedCollection(const Settings& settings, const std::vector<Model>& models)
      : collection_(settings, models) {}

  nb::list scan(const Paths& paths) {
    std::vector<Track> tracks;
    const auto row_of =
        rows_after([&] { collection_.scan(paths, [&](const Track& track) { tracks.push_back(track); }); });
    return rows_from([&](const auto& take) { std::ranges::for_each(tracks, take); }, row_of);
  }

  std::optional<nb::dict> find(TrackId id) {
    std::optional<Track> track;
    const auto row_of = rows_after([&] { track = collection_.find(id); });
    if (!track) return {};
    return row_of(*track);
  }

  nb::tuple query(const std::filesystem::path& folder, const std::string& words,
                  const std::map<std::string, std::string>& labels,
                  const std::map<std::string, std::pair<double, double>>& ranges, std::size_t offset,
                  std::size_t limit) {
    Query query{.folder = folder, .words = words, .offset = offset, .limit = limit};
    for (const auto& [model, label] : labels) query.labels.push_back({.model = model, .label = label});
    for (const auto& [model, range] : ranges) {
      query.ranges.push_back({.model = model, .least = range.first, .most = range.second});
    }
    Page page;
    const auto row_of = rows_after([&] { page = collection_.query(query); });
    nb::list tracks;
    for (const auto& track : page.tracks) tracks.append(row_of(track));
    return nb::make_tuple(tracks, page.total);
  }

  nb::list nearest(const Paths& paths, std::size_t count) {
    return rows_of(in_turn([&] { return collection_.nearest({paths.begin(), paths.end()}, count); }));
  }

  std::size_t forget(const std::filesystem::path& path) {
    return in_turn([&] { return collection_.forget(path); });
  }

 private:
  /// For the tracks that `work` gets. The models are taken in the same turn, since a correction may change
  /// them.
  Rows rows_after(const std::function<void()>& work) {
    const auto models = in_turn([&] {
      work();
      return collection_.models();
    });
    return Rows(models, true);
  }

  template <class Work>
  std::invoke_result_t<Work> in_turn(Work work) {
    const nb::gil_scoped_release released;
    const std::lock_guard lock(mutex_);
    return work();
  }

  Collection collection_;
  std::mutex mutex_;
};

}  // namespace

void bind_collection(nb::module_& module) {
  nb::class_<SharedCollection>(module, "Collection")
      .def(nb::init<const Settings&, const std::vector<Model>&>())
      .def("scan", &SharedCollection::scan)
      .def("find", &SharedCollection::find)
      .def("query", &SharedCollection::query)
      .def("nearest", &SharedCollection::nearest)
      .def("forget", &SharedCollection::forget);
}

}  // namespace earmark::python
