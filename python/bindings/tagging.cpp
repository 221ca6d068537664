#include <nanobind/stl/map.h>

#include "bridge.hpp"
#include "earmark/tag.hpp"

namespace earmark::python {
namespace {

/// For each file: its path, the new values of the fields that change, and why it is left alone, if it is.
nb::list new_fields(const std::map<std::filesystem::path, FieldValues>& files, bool replace, bool all_moods,
                    const Settings& settings) {
  const TagOptions options{.mode = replace ? TagMode::replace : TagMode::fill, .all_moods = all_moods};
  nb::list rows;
  for (const auto& file : without_gil([&] { return plan_fields(files, options, settings); })) {
    FieldValues values;
    for (const auto& change : file.fields) values[change.field] = change.after;
    rows.append(nb::make_tuple(path_of(file.path), values, text(file.message)));
  }
  return rows;
}

}  // namespace

void bind_tagging(nb::module_& module) { module.def("plan_fields", new_fields); }

}  // namespace earmark::python
