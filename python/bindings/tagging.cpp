#include <nanobind/stl/map.h>

#include "bridge.hpp"
#include "earmark/tag.hpp"

namespace earmark::python {
namespace {

using namespace nb::literals;

void init_options(TagOptions* options, bool replace, bool by_album, bool all_moods, std::vector<Model> models,
                  std::vector<std::string> only, std::vector<std::string> also, const std::string& key_style,
                  const std::string& bpm_range, bool clean, bool refresh, std::optional<float> min_score) {
  TagOptions made{.mode = replace ? TagMode::replace : TagMode::fill,
                  .by_album = by_album,
                  .models = std::move(models),
                  .only = std::move(only),
                  .all_moods = all_moods,
                  .also = std::move(also),
                  .key_style = parse_key_style(key_style),
                  .clean = clean,
                  .refresh = refresh,
                  .min_score = min_score};
  if (!bpm_range.empty()) made.bpm_range = parse_bpm_range(bpm_range);
  new (options) TagOptions(std::move(made));
}

/// For each file: its path, the new values of the fields that change, and why it is left alone, if it is.
nb::list rows_of(const Plan& plan) {
  nb::list rows;
  for (const auto& file : plan) {
    nb::dict fields;
    for (const auto& change : file.fields) {
      nb::list values;
      for (const auto& value : change.after) values.append(text(value));
      fields[text(change.field)] = values;
    }
    rows.append(nb::make_tuple(path_of(file.path), fields, text(file.message)));
  }
  return rows;
}

nb::list new_fields(const std::map<std::filesystem::path, FieldValues>& files, const TagOptions& options,
                    const Settings& settings) {
  return rows_of(without_gil([&] { return plan_fields(files, options, settings); }));
}

nb::list tag(const Paths& paths, const TagOptions& options, bool write, const Settings& settings) {
  return rows_of(without_gil([&] {
    auto plan = plan_tags(paths, options, settings);
    return write ? write_tags(std::move(plan), {}, settings).files
                 : preview_tags(std::move(plan), {}, settings);
  }));
}

nb::list undo(std::optional<std::int64_t> run, const Settings& settings) {
  return rows_of(without_gil([&] { return undo_tags(run, {}, settings).files; }));
}

}  // namespace

void bind_tagging(nb::module_& module) {
  const std::vector<std::string> none;
  nb::class_<TagOptions>(module, "TagOptions")
      .def("__init__", init_options, nb::kw_only(), "replace"_a = false, "by_album"_a = false,
           "all_moods"_a = false, "models"_a = nb::list(), "only"_a = none, "also"_a = none,
           "key_style"_a = "standard", "bpm_range"_a = "", "clean"_a = false, "refresh"_a = false,
           "min_score"_a = nb::none());
  module.def("plan_fields", new_fields);
  module.def("tag", tag);
  module.def("undo", undo, "run"_a.none(), "settings"_a);
}

}  // namespace earmark::python
