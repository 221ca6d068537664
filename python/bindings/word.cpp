#include "earmark/word.hpp"

#include "bridge.hpp"

namespace earmark::python {
namespace {

using Names = std::vector<std::string>;
using Renamings = std::vector<std::pair<std::string, std::string>>;
using SharedWord = Guarded<Word>;

nb::list rows_of(const GenreList& list) {
  nb::list rows;
  for (const auto& row : list)
    rows.append(nb::make_tuple(text(row.from), text(row.to), row.tracks, text(row.note)));
  return rows;
}

GenreList list_in(const Renamings& rows) {
  GenreList list;
  for (const auto& [from, to] : rows) list.push_back({.from = from, .to = to});
  return list;
}

/// Calls a member function that changes the word. It gives the step, the number of tracks and the failures.
nb::tuple change(SharedWord& shared, auto function, const auto&... arguments) {
  const Corrected result = shared.call(function, arguments...);
  return nb::make_tuple(result.step, result.tracks, texts(result.failures));
}

}  // namespace

void bind_word(nb::module_& module) {
  using Path = std::filesystem::path;
  nb::class_<Selection>(module, "Selection")
      .def("__init__", [](Selection* self, Paths paths, std::vector<TrackId> ids, bool albums) {
        new (self) Selection{.paths = std::move(paths), .ids = std::move(ids), .albums = albums};
      });
  nb::class_<SharedWord>(module, "Word")
      .def(nb::init<const Settings&>())
      .def("correct",
           [](SharedWord& self, const Selection& tracks, const std::string& genre, const std::string& mood,
              const std::string& bpm, const std::string& key) {
             return change(self, &Word::correct, tracks,
                           Correction{.genre = genre, .mood = mood, .bpm = bpm, .key = key});
           })
      .def("clear", [](SharedWord& self, const Selection& tracks,
                       const Names& parts) { return change(self, &Word::clear, tracks, parts); })
      .def("take_tags",
           [](SharedWord& self, const Selection& tracks) { return change(self, &Word::take_tags, tracks); })
      .def("take_back", [](SharedWord& self, std::int64_t step) { self.call(&Word::take_back, step); })
      .def("said_of",
           [](SharedWord& self, TrackId id) {
             const auto said = self.call(&Word::said_of, id);
             return nb::make_tuple(said.genre, said.mood, said.bpm, said.key);
           })
      .def("save", [](SharedWord& self, const Path& file) { return self.call(&Word::save, file); })
      .def("load", [](SharedWord& self, const Path& file) { return change(self, &Word::load, file); })
      .def("genre_tags",
           [](SharedWord& self, const Selection& tracks) {
             return rows_of(self.call(&Word::genre_tags, tracks));
           })
      .def("use_list", [](SharedWord& self,
                          const Renamings& rows) { return change(self, &Word::use_list, list_in(rows)); })
      .def("use_list_file",
           [](SharedWord& self, const Path& file) {
             return change(self, &Word::use_list, load_genre_list(file));
           })
      .def("genres", [](SharedWord& self) { return self.call(&Word::genres); });
}

}  // namespace earmark::python
