#include <nanobind/stl/variant.h>

#include <chrono>

#include "bridge.hpp"
#include "earmark/error.hpp"

namespace earmark::python {
namespace {

/// Lets Python's signal handlers run, which raises KeyboardInterrupt. It does so only now and then, since it
/// must wait for the GIL.
void check_signals(const Progress&) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds interval(80);
  thread_local Clock::time_point next;
  if (Clock::now() < next) return;
  const nb::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  next = Clock::now() + interval;
}

void warn(const std::string& notice) {
  const nb::gil_scoped_acquire held;
  if (PyErr_WarnEx(PyExc_RuntimeWarning, printable(notice).c_str(), 1) != 0) throw nb::python_error();
}

void raise_error(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_SetObject(static_cast<PyObject*>(type), text(error.what()).ptr());
  }
}

using Patterns = std::variant<std::string, std::vector<std::string>>;

std::vector<std::string> list_of(const Patterns& patterns) {
  if (const auto* one = std::get_if<std::string>(&patterns)) return {*one};
  return std::get<std::vector<std::string>>(patterns);
}

void bind_basics(nb::module_& module) {
  PyObject* error = PyErr_NewExceptionWithDoc(
      "earmark.Error", "A failure whose message names the file and the cause.", PyExc_RuntimeError, nullptr);
  module.attr("Error") = nb::handle(error);
  nb::register_exception_translator(raise_error, error);

  nb::class_<Settings>(module, "Settings")
      .def(
          "__init__",
          [](Settings* self, const std::optional<std::filesystem::path>& library, int jobs, bool whole,
             bool rescan, const Patterns& exclude) {
            new (self) Settings{.library = library.value_or(""),
                                .jobs = jobs,
                                .whole = whole,
                                .rescan = rescan,
                                .excludes = list_of(exclude),
                                .progress = check_signals,
                                .notice = warn};
          },
          nb::arg("library") = nb::none(), nb::arg("jobs") = 0, nb::arg("whole") = false,
          nb::arg("rescan") = false, nb::arg("exclude") = nb::tuple());

  nb::class_<Model>(module, "Model", "A feature set, a transform, a learner and its labels.")
      .def_static("load", &Model::open, nb::arg("path"), "A model file, or a built-in model by name.")
      .def_static(
          "built_in", [](const std::string& name) { return Model::built_in(name); }, nb::arg("name"))
      .def("save", &Model::save, nb::arg("path"))
      .def("named", &Model::named, nb::arg("name"),
           "The same model under another name, which keys its results.")
      .def_prop_ro("name", [](const Model& model) { return text(model.name()); })
      .def_prop_ro("labels", &Model::labels)
      .def_prop_ro("features", &Model::features)
      .def("__repr__", [](const Model& model) {
        return nb::str("<earmark.Model {!r}: {}>").format(text(model.name()), model.labels());
      });
}

}  // namespace
}  // namespace earmark::python

NB_MODULE(_core, module) {
  using namespace earmark::python;
  nb::set_leak_warnings(false);  // threads that are still at work when Python exits may hold objects
  bind_basics(module);
  bind_listening(module);
  bind_collection(module);
  bind_learning(module);
  bind_catalogue(module);
  bind_playlists(module);
  bind_explaining(module);
  bind_review(module);
  bind_tagging(module);
  bind_word(module);
}
