#include "earmark/playlist.hpp"
#include "rows.hpp"

namespace earmark::python {
namespace {

using Path = std::filesystem::path;

void set_paths(PlaylistRequest& request, const Paths& like, const Path& crate, const Path& root,
               const std::vector<std::string>& maps) {
  request.like.assign(like.begin(), like.end());
  request.from = crate;
  request.root = root;
  for (const auto& map : maps) request.maps.push_back(parse_path_map(map));
}

/// Each is spelt as on the command line, or is empty.
void set_measures(PlaylistRequest& request, const std::string& bpm, const std::string& energy,
                  const std::string& arc, const std::string& duration) {
  if (!bpm.empty()) request.bpm = parse_bpm_range(bpm);
  if (!energy.empty()) request.energy = parse_energy_range(energy);
  if (!arc.empty()) request.arc = parse_arc(arc);
  if (!duration.empty()) request.seconds = parse_duration(duration);
}

/// Makes the list, and writes it if there is an output. What the writing has to say joins the notes.
Playlists make(PlaylistRequest request, const std::optional<Path>& output, const Settings& settings) {
  // XSPF can name any track, so a list that is not saved leaves none out.
  request.format = output ? check_playlist_file(*output) : PlaylistFormat::xspf;
  const PathStyle style{.base = request.root, .maps = request.maps};
  check_path_style(style, request.format);
  request.check_all_is_used();
  auto made = make_playlist(request, settings);
  if (!output) return made;

  const auto written = write_playlist(made.lists[0], *output, style);
  made.notes.insert(made.notes.end(), written.notes.begin(), written.notes.end());
  tell_of_copy(*output, written.copy, settings);
  return made;
}

nb::object key_in(const Mixing& mixing, KeyStyle style) {
  return mixing.key ? nb::object(text(mixing.key->name(style))) : nb::none();
}

/// The tracks, the notes and the failures.
nb::tuple playlist(const PlaylistRequest& request, const std::optional<Path>& output,
                   const Settings& settings) {
  const auto made = without_gil([&] { return make(request, output, settings); });
  const Rows row_of({}, Rows::Names::with);
  nb::list tracks;
  for (const auto& track : made.lists[0].songs) {
    const auto mixing = mixing_of(track);
    auto row = row_of(track);
    row["bpm"] = mixing.bpm;
    row["key"] = key_in(mixing, KeyStyle::standard);
    row["camelot"] = key_in(mixing, KeyStyle::camelot);
    row["energy"] = mixing.energy;
    tracks.append(row);
  }
  return nb::make_tuple(tracks, texts(made.notes), texts(made.failures));
}

}  // namespace

void bind_playlists(nb::module_& module) {
  nb::class_<PlaylistRequest>(module, "PlaylistRequest")
      .def(nb::init<>())
      .def_rw("genres", &PlaylistRequest::genres)
      .def_rw("moods", &PlaylistRequest::moods)
      .def_rw("styles", &PlaylistRequest::styles)
      .def_rw("keys", &PlaylistRequest::keys)
      .def_rw("labels", &PlaylistRequest::labels)
      .def_rw("not_genres", &PlaylistRequest::not_genres)
      .def_rw("not_moods", &PlaylistRequest::not_moods)
      .def_rw("not_labels", &PlaylistRequest::not_labels)
      .def_rw("not_artists", &PlaylistRequest::not_artists)
      .def_rw("models", &PlaylistRequest::models)
      .def_rw("mix", &PlaylistRequest::mix)
      .def_rw("count", &PlaylistRequest::count)
      .def_rw("min_score", &PlaylistRequest::min_score, nb::arg().none())
      .def_rw("seed", &PlaylistRequest::seed, nb::arg().none())
      .def("set_paths", set_paths)
      .def("set_measures", set_measures);
  module.def("playlist", playlist, nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace earmark::python
