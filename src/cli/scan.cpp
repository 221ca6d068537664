#include "earmark/scan.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>

#include "cli/verbs.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options {
  std::vector<std::filesystem::path> paths;
  std::vector<Model> models;
  std::string format;
};

std::string table_cell(const Track& track, const std::optional<Prediction>& prediction) {
  if (!prediction) return std::string(name_of(track.status));
  if (!prediction->familiar) return "-";
  if (prediction->labels.empty()) return unsure(*prediction);
  const std::span labels = prediction->labels;
  return joined(labels.first(std::min<std::size_t>(labels.size(), 2)), ", ", with_confidence);
}

/// A column for each model of a track's kind. The header comes again where audio and MIDI take turns.
class Table {
 public:
  explicit Table(const std::vector<Model>& models) : models_(models), columns_(models.size()) {
    std::iota(columns_.begin(), columns_.end(), 0);
  }

  std::string lines(const Track& track) {
    std::vector<std::size_t> answered;
    for (std::size_t i = 0; i < models_.size(); ++i) {
      if (track.predictions[i]) answered.push_back(i);
    }
    if (!answered.empty() && answered != columns_) columns_ = answered, has_header_ = false;
    auto text =
        std::exchange(has_header_, true) ? "" : row([&](auto i) { return models_[i].name(); }, "path");
    return text + row([&](auto i) { return table_cell(track, track.predictions[i]); },
                      track.message.empty() ? track.path : track.path + "  (" + track.message + ")");
  }

 private:
  std::string row(const std::function<std::string(std::size_t)>& cell, std::string_view last) const {
    std::string text;
    for (const auto i : columns_) {
      text += fmt::format("{:<{}}  ", printable(cell(i)),
                          std::min<std::size_t>(longest_label(models_[i]), 16) + 18);
    }
    return text + printable(last) + '\n';
  }

  const std::vector<Model>& models_;
  std::vector<std::size_t> columns_;
  bool has_header_ = false;
};

std::string csv_header(const std::vector<Model>& models) {
  std::vector<std::string> cells{"path", "status", "seconds"};
  for (const auto& model : models) cells.insert(cells.end(), {model.name(), model.name() + "_confidence"});
  cells.emplace_back("message");
  return csv_row(cells);
}

std::string csv_line(const Track& track) {
  std::vector<std::string> cells{track.path, std::string(name_of(track.status)), decimal(track.seconds, 2)};
  for (const auto& prediction : track.predictions) {
    const auto confidence = [](const Guess& guess) { return decimal(guess.confidence, 3); };
    cells.push_back(prediction ? sure_labels(*prediction) : "");
    cells.push_back(prediction ? joined(prediction->labels, "; ", confidence) : "");
  }
  cells.push_back(track.message);
  return csv_row(cells);
}

class Summary {
 public:
  explicit Summary(const std::vector<Model>& models) : models_(models), labels_(models.size()) {}

  void add(const Track& track) {
    ++tracks_, ++statuses_[track.status];
    analysed_ += track.analysed;
    known_ += !track.analysed && track.status != Status::error;
    for (std::size_t i = 0; i < models_.size(); ++i) {
      const auto& prediction = track.predictions[i];
      if (!prediction) continue;
      if (prediction->labels.empty()) ++labels_[i]["unsure"];
      for (const auto& guess : prediction->labels) ++labels_[i][guess.label];
    }
  }

  void say(Console& console) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began_;
    auto line = fmt::format("{} in {:.1f} s: {} analysed, {} from the library", counted(tracks_, "file"),
                            spent.count(), analysed_, known_);
    for (const auto& [status, words] :
         {std::pair{Status::silent, "silent"}, {Status::too_short, "too short"}, {Status::error, "failed"}}) {
      if (statuses_[status] > 0) line += fmt::format("; {} {}", statuses_[status], words);
    }
    console.say(tracks_ > 0 ? line : "No music was found.");
    for (std::size_t i = 0; i < models_.size() && statuses_[Status::ok] > 0; ++i) {
      std::multimap<std::size_t, std::string, std::greater<>> ranked;
      for (const auto& [label, count] : labels_[i]) ranked.emplace(count, fmt::format("{} {}", count, label));
      const auto counts = joined(ranked, ", ", [](const auto& entry) { return entry.second; });
      console.say(models_[i].name() + ": " +
                  (ranked.empty() ? "no usable file is of its kind, audio or MIDI" : counts));
    }
  }

 private:
  const std::vector<Model>& models_;
  std::vector<std::map<std::string, std::size_t>> labels_;
  std::map<Status, std::size_t> statuses_;
  std::size_t tracks_ = 0, analysed_ = 0, known_ = 0;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

void run(const Options& options, Context& context) {
  auto& console = context.console;
  const Scan scan(options.paths, options.models, context.settings);
  const auto& models = scan.models();
  Table table(models);
  Summary summary(models);
  if (options.format == "csv") console.print(csv_header(models));
  scan.run([&](const Track& track) {
    summary.add(track);
    if (options.format == "jsonl") console.print(to_json(track, models) + '\n');
    if (options.format == "csv") console.print(csv_line(track));
    if (track.status == Status::error) return console.report_failure(track.path + ": " + track.message);
    if (options.format == "table") console.print(table.lines(track));
  });
  summary.say(console);
}

}  // namespace

void add_scan(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb(
      "scan", "Name the genre and mood of audio files, and the composer of MIDI files",
      "~/Music --format csv > labels.csv");
  verb.add_option("PATH", options->paths, "Files and folders")->required();
  add_models(verb, options->models);
  add_format(verb, options->format, {"table", "csv", "jsonl"});
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
