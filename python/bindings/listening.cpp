#include <climits>
#include <cmath>

#include "earmark/features.hpp"
#include "earmark/scan.hpp"
#include "rows.hpp"

namespace earmark::python {
namespace {

constexpr std::size_t tracks_at_once = 2000;  // for each wait for the GIL

nb::list scan(const Paths& paths, const std::vector<Model>& models, const Settings& settings) {
  const Scan job = without_gil([&] { return Scan(paths, models, settings); });
  const Rows row_of(job.models());
  nb::list rows;
  std::vector<Track> waiting;
  const auto take = [&](const Track& track) {
    waiting.push_back(track);
    if (waiting.size() < tracks_at_once) return;
    const nb::gil_scoped_acquire held;
    row_of.append(waiting, rows);
    waiting.clear();
  };
  without_gil([&] { job.run(take); });
  row_of.append(waiting, rows);
  return rows;
}

nb::dict predict(const nb::ndarray<const float, nb::c_contig, nb::device::cpu>& samples, int rate,
                 const std::vector<Model>& own_models, bool whole) {
  const auto models = audio_models(own_models);
  if (samples.ndim() < 1 || samples.ndim() > 2)
    throw nb::value_error("samples must be frames, or frames by channels");
  const auto columns = samples.ndim() == 2 ? samples.shape(1) : 1;
  const auto channels = static_cast<int>(std::min<std::size_t>(columns, INT_MAX));
  return Rows(models)(without_gil([&] {
    return label_samples({samples.data(), samples.size()}, channels, rate, models, whole);
  }));
}

/// The values, the names of their columns, the path of each row, and why some files have none.
nb::tuple features(const Paths& paths, std::string set, const Settings& settings) {
  const std::vector<std::string> names(paths.begin(), paths.end());
  if (set.empty()) set = default_features(names);
  const auto columns = feature_names(set);
  std::vector<float> values;
  std::vector<std::string> row_names;
  std::vector<std::string> problems;
  values.reserve(paths.size() * columns.size());
  without_gil([&] {
    extract_features(names, set, settings, [&](const FileFeatures& file) {
      const bool ok = file.status == Status::ok;
      const auto first = values.size();
      if (ok && file.columns.empty()) {
        values.insert(values.end(), file.values.begin(), file.values.end());
      } else {
        values.resize(first + columns.size(), ok ? 0 : NAN);
        for (std::size_t i = 0; i < file.columns.size(); ++i)
          values[first + file.columns[i]] = file.values[i];
      }
      row_names.resize(values.size() / columns.size(), file.name);
      if (ok) return;
      problems.push_back(file.name + ": " +
                         (file.message.empty() ? std::string(name_of(file.status)) : file.message));
    });
  });
  nb::list row_paths;
  for (const auto& name : row_names) row_paths.append(path_of(name));
  return nb::make_tuple(to_numpy(std::move(values), columns.size()), columns, row_paths, texts(problems));
}

nb::list neighbours(const Paths& paths, std::size_t count, const std::vector<Model>& models,
                    const Settings& settings) {
  const std::vector<std::string> names(paths.begin(), paths.end());
  return rows_of(without_gil([&] { return similar(names, count, settings, models); }));
}

/// For a table's schema: each column's name and kind, and its model's labels.
nb::list columns(const std::vector<Model>& own_models) {
  nb::list columns;
  for (const auto& model : all_models(own_models)) {
    for (const auto& column : columns_of(model)) {
      columns.append(nb::make_tuple(text(column.name), column.kind, model.labels()));
    }
  }
  return columns;
}

}  // namespace

void bind_listening(nb::module_& module) {
  module.def("scan", scan).def("predict", predict).def("features", features).def("similar", neighbours);
  nb::enum_<Column::Kind>(module, "ColumnKind")
      .value("label", Column::Kind::label)
      .value("confidence", Column::Kind::confidence)
      .value("labels", Column::Kind::labels)
      .value("scores", Column::Kind::scores)
      .value("number", Column::Kind::number);
  module.def("columns", columns).def("all_models", all_models);
  module.def("feature_names", [](const std::string& set) { return feature_names(set); });
}

}  // namespace earmark::python
