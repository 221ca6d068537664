#include "earmark/catalogue.hpp"

#include "bridge.hpp"

namespace earmark::python {
namespace {

nb::bytes bytes_of(const auto& values) { return nb::bytes(values.data(), values.size() * sizeof values[0]); }

std::string string_in(nb::handle bytes) {
  const auto held = nb::cast<nb::bytes>(bytes);
  return {held.c_str(), held.size()};
}

std::vector<float> floats_in(nb::handle bytes) {
  const auto held = string_in(bytes);
  std::vector<float> values(held.size() / sizeof(float));
  held.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(float));
  return values;
}

/// All text goes as bytes, since tags and paths need not be UTF-8.
nb::list read_tracks(const Settings& settings) {
  nb::list rows;
  for (const auto& track : without_gil([&] { return stored_tracks(settings); })) {
    nb::dict kept;
    kept["status"] = static_cast<int>(track.status);
    kept["message"] = bytes_of(track.message);
    kept["stamp"] = bytes_of(track.stamp);
    kept["artist"] = bytes_of(track.artist);
    kept["title"] = bytes_of(track.title);
    kept["album"] = bytes_of(track.album);
    kept["genre"] = bytes_of(track.genre);
    kept["groove"] = bytes_of(track.groove);
    rows.append(nb::make_tuple(path_of(track.path), kept, to_numpy(track.features, 1)));
  }
  return rows;
}

void write_tracks(const nb::iterable& rows, const Settings& settings) {
  std::vector<StoredTrack> tracks;
  for (const nb::handle row : rows) {  // path, seconds, what read_tracks kept, features
    const nb::object kept = row[2];
    const auto status = nb::cast<unsigned>(kept["status"]);
    if (status > static_cast<unsigned>(Status::error)) throw nb::value_error("unknown status");
    const auto features = nb::cast<nb::ndarray<const float, nb::ndim<1>, nb::c_contig>>(row[3]);
    tracks.push_back({.path = string_in(row[0]),
                      .status = static_cast<Status>(status),
                      .message = string_in(kept["message"]),
                      .seconds = nb::cast<double>(row[1]),
                      .artist = string_in(kept["artist"]),
                      .title = string_in(kept["title"]),
                      .album = string_in(kept["album"]),
                      .genre = string_in(kept["genre"]),
                      .stamp = string_in(kept["stamp"]),
                      .features = {features.data(), features.data() + features.size()},
                      .groove = floats_in(kept.attr("get")("groove", nb::bytes("")))});
  }
  without_gil([&] { store_tracks(tracks, settings); });
}

void find(const std::filesystem::path& folder, const Settings& settings, const nb::callable& take) {
  without_gil([&] {
    find_music(folder, settings, [&](const std::string& path) {
      const nb::gil_scoped_acquire held;
      take(path_of(path));
    });
  });
}

}  // namespace

void bind_catalogue(nb::module_& module) {
  module.def("find_music", find).def("stored_tracks", read_tracks).def("store_tracks", write_tracks);
}

}  // namespace earmark::python
