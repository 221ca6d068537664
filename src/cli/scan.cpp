#include "earmark/scan.hpp"

#include <fmt/format.h>

#include <map>

#include "cli/verbs.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options {
  std::vector<std::filesystem::path> paths, models;
  std::string format;
};

std::string table_cell(const Track& track, const std::optional<Prediction>& prediction) {
  if (!prediction) return std::string(track.status == Status::ok ? "" : name_of(track.status));
  if (!prediction->familiar) return "-";
  if (prediction->labels.empty()) return fmt::format("unsure ({})", with_confidence(prediction->best));
  const auto& labels = prediction->labels;
  return labels.size() == 1 ? with_confidence(labels[0])
                            : with_confidence(labels[0]) + ", " + with_confidence(labels[1]);
}

std::string table_row(const std::vector<std::string>& cells, const std::vector<Model>& models,
                      std::string_view last) {
  std::string row;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto longest = std::ranges::max(models[i].labels(), {}, &std::string::size).size();
    row += fmt::format("{:<{}}  ", printable(cells[i]), std::min<std::size_t>(longest, 16) + 18);
  }
  return row + printable(last) + '\n';
}

std::string table_header(const std::vector<Model>& models) {
  std::vector<std::string> cells;
  for (const auto& model : models) cells.push_back(model.name());
  return table_row(cells, models, "path");
}

std::string table_line(const Track& track, const std::vector<Model>& models) {
  std::vector<std::string> cells;
  for (const auto& prediction : track.predictions) cells.push_back(table_cell(track, prediction));
  return table_row(cells, models,
                   track.message.empty() ? track.path : track.path + "  (" + track.message + ")");
}

std::string csv_header(const std::vector<Model>& models) {
  std::vector<std::string> cells{"path", "status", "seconds"};
  for (const auto& model : models) cells.insert(cells.end(), {model.name(), model.name() + "_confidence"});
  cells.emplace_back("message");
  return csv_row(cells);
}

std::string csv_line(const Track& track) {
  std::vector<std::string> cells{track.path, std::string(name_of(track.status)), decimal(track.seconds, 2)};
  for (const auto& prediction : track.predictions) {
    std::string labels, confidences;
    for (const auto& guess : prediction ? prediction->labels : std::vector<Guess>()) {
      confidences += (labels.empty() ? "" : "; ") + decimal(guess.confidence, 3);
      labels += (labels.empty() ? "" : "; ") + guess.label;
    }
    cells.insert(cells.end(), {labels, confidences});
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
      if (prediction) ++labels_[i][prediction->labels.empty() ? "unsure" : prediction->labels[0].label];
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
    for (std::size_t i = 0; i < models_.size(); ++i) {
      std::multimap<std::size_t, std::string, std::greater<>> ranked;
      for (const auto& [label, count] : labels_[i]) ranked.emplace(count, label);
      std::vector<std::string> parts;
      for (const auto& [count, label] : ranked) parts.push_back(fmt::format("{} {}", count, label));
      if (!parts.empty()) console.say(fmt::format("{}: {}", models_[i].name(), fmt::join(parts, ", ")));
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
  const Scan scan(options.paths, open_models(options.models), context.settings);
  const auto& models = scan.models();
  Summary summary(models);
  if (options.format == "csv") console.print(csv_header(models));
  if (options.format == "table" && scan.size() > 0) console.print(table_header(models));
  scan.run([&](const Track& track) {
    summary.add(track);
    if (options.format == "jsonl") console.print(to_json(track, models) + '\n');
    if (options.format == "csv") console.print(csv_line(track));
    if (track.status == Status::error) return console.report_failure(track.path + ": " + track.message);
    if (options.format == "table") console.print(table_line(track, models));
  });
  summary.say(console);
}

}  // namespace

void add_scan(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb(
      "scan", "Name the genre and mood of audio files, and the composer of MIDI files");
  verb.add_option("PATH", options->paths, "Files and folders")->required()->option_text("...");
  add_repeatable(verb, "--model", options->models, "Also use this model, made by train")->option_text("FILE");
  add_format(verb, options->format, {"table", "csv", "jsonl"});
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
