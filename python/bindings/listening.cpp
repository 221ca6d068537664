#include <cmath>

#include "bridge.hpp"
#include "earmark/error.hpp"
#include "earmark/features.hpp"
#include "earmark/scan.hpp"
#include "earmark/similar.hpp"

namespace earmark::python {
namespace {

constexpr std::size_t tracks_at_once = 2000;  // for each wait for the GIL

/// Rows hold no cycles, and collecting while they pile up takes longer than making them.
struct CollectorPause {
  const bool was_on = PyGC_Disable() != 0;
  ~CollectorPause() {
    if (was_on) PyGC_Enable();
  }
};

/// Turns one model's predictions into four columns. Its keys are made once and shared by every row.
class Columns {
 public:
  explicit Columns(const Model& model) {
    for (const char* suffix : {"", "_confidence", "_labels", "_scores"})
      keys_.push_back(text(model.name() + suffix));
    for (const auto& label : model.labels()) blank_scores_[labels_.emplace_back(text(label))] = nb::none();
  }

  void add(nb::dict& row, const Prediction* prediction) const {
    for (const auto& key : keys_) row[key] = nb::none();
    if (prediction == nullptr) return;
    nb::list labels;
    const auto scores = nb::steal<nb::dict>(PyDict_Copy(blank_scores_.ptr()));  // so it never has to grow
    for (const auto& guess : prediction->labels) labels.append(text(guess.label));
    for (std::size_t i = 0; i < labels_.size(); ++i) scores[labels_[i]] = prediction->scores[i];
    if (!prediction->labels.empty())
      row[keys_[0]] = labels[0], row[keys_[1]] = prediction->labels[0].confidence;
    row[keys_[2]] = labels, row[keys_[3]] = scores;
  }

 private:
  std::vector<nb::str> keys_, labels_;
  nb::dict blank_scores_;
};

class Rows {
 public:
  explicit Rows(const std::vector<Model>& models) : models_(models.begin(), models.end()) {}

  nb::dict operator()(const Track& track) const {
    nb::dict row;
    row[path_] = path_of(track.path), row[status_] = text(name_of(track.status)),
    row[seconds_] = track.seconds;
    row[message_] = track.message.empty() ? nb::none() : nb::object(text(track.message));
    for (std::size_t i = 0; i < models_.size(); ++i) {
      const auto& prediction = track.predictions[i];
      models_[i].add(row, prediction ? &*prediction : nullptr);
    }
    return row;
  }

 private:
  std::vector<Columns> models_;
  nb::str path_{"path"}, status_{"status"}, seconds_{"seconds"}, message_{"message"};
};

nb::list scan(const Paths& paths, const std::vector<Model>& models, const Settings& settings) {
  const Scan job = without_gil([&] { return Scan(paths, models, settings); });
  const Rows row_of(job.models());
  nb::list rows;
  std::vector<Track> waiting;
  const auto convert = [&] {
    const nb::gil_scoped_acquire held;
    const CollectorPause pause;
    for (const auto& track : std::exchange(waiting, {})) rows.append(row_of(track));
  };
  without_gil([&] {
    job.run([&](const Track& track) {
      waiting.push_back(track);
      if (waiting.size() == tracks_at_once) convert();
    });
  });
  convert();
  return rows;
}

nb::dict predict(const nb::ndarray<const float, nb::c_contig, nb::device::cpu>& samples, int rate,
                 const std::vector<Model>& models, bool whole) {
  if (samples.ndim() < 1 || samples.ndim() > 2)
    throw nb::value_error("samples must be frames, or frames by channels");
  const auto channels =
      samples.ndim() == 2 ? static_cast<int>(std::min<std::size_t>(samples.shape(1), 1000)) : 1;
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
  std::vector<std::size_t> places;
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
      places.resize(values.size() / columns.size(), file.index);
      if (!ok)
        problems.push_back(names[file.index] + ": " +
                           (file.message.empty() ? std::string(name_of(file.status)) : file.message));
    });
  });
  nb::list row_paths, failures;
  for (const auto place : places) row_paths.append(path_of(names[place]));
  for (const auto& problem : problems) failures.append(text(problem));
  return nb::make_tuple(to_numpy(std::move(values), columns.size()), columns, row_paths, failures);
}

nb::list neighbours(const Paths& paths, std::size_t count, const Settings& settings) {
  const auto found = without_gil([&] { return similar({paths.begin(), paths.end()}, count, settings); });
  if (!found.failures.empty()) throw Error(found.failures[0]);
  const std::vector<Columns> models(found.models.begin(), found.models.end());
  nb::list rows;
  for (const auto& [song, distance, like, predictions] : found.neighbours) {
    nb::dict row;
    row["path"] = path_of(song.path), row["distance"] = distance, row["like"] = path_of(like),
    row["seconds"] = song.seconds;
    row["artist"] = text(song.artist), row["title"] = text(song.title);
    for (std::size_t i = 0; i < models.size(); ++i) models[i].add(row, &predictions[i]);
    rows.append(row);
  }
  return rows;
}

}  // namespace

void bind_listening(nb::module_& module) {
  module.def("scan", scan).def("predict", predict).def("features", features).def("similar", neighbours);
  module.def("feature_names", [](const std::string& set) { return feature_names(set); });
}

}  // namespace earmark::python
