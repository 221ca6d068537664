#include "earmark/scan.hpp"

#include <fmt/format.h>

#include <map>

#include "cli/rows.hpp"
#include "cli/table.hpp"
#include "cli/verbs.hpp"
#include "earmark/ranking.hpp"
#include "earmark/text.hpp"
#include "os/terminal.hpp"

namespace earmark::cli {
namespace {

struct Options {
  std::vector<std::filesystem::path> paths;
  std::vector<Model> models;
  std::string format;
};

const char* without_label(const Prediction& prediction, const Model& model) {
  if (prediction.said) return "none";
  return is_none(prediction, model) ? "none that I know" : "unsure";
}

class Summary {
 public:
  explicit Summary(const std::vector<Model>& models) : models_(models), labels_(models.size()) {}

  void add(const Track& track) {
    ++tracks_;
    ++statuses_[track.status];
    analysed_ += track.analysed;
    known_ += !track.analysed && track.status != Status::error;
    has_entries_ |= track.number != 0;
    not_music_ += !track.music;
    for (std::size_t i = 0; i < models_.size(); ++i) {
      const auto& prediction = track.predictions[i];
      if (!prediction || !track.music) continue;
      if (prediction->labels.empty()) ++labels_[i][without_label(*prediction, models_[i])];
      for (const auto& guess : prediction->labels) ++labels_[i][guess.label];
    }
  }

  void say(Console& console) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began_;
    auto line =
        fmt::format("{} in {:.1f} s: {} analysed, {} from the library",
                    counted(tracks_, has_entries_ ? "track" : "file"), spent.count(), analysed_, known_);
    for (const auto& [status, words] :
         {std::pair{Status::silent, "silent"}, {Status::too_short, "too short"}, {Status::error, "failed"}}) {
      if (statuses_[status] > 0) line += fmt::format("; {} {}", statuses_[status], words);
    }
    if (not_music_ > 0) line += fmt::format("; {} not music", not_music_);
    console.say(tracks_ > 0 ? line : "No music was found.");
    for (std::size_t i = 0; i < models_.size() && statuses_[Status::ok] > not_music_; ++i) {
      if (models_[i].gives_number() || (labels_[i].empty() && not_music_ > 0)) continue;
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
  std::size_t tracks_ = 0;
  std::size_t analysed_ = 0;
  std::size_t known_ = 0;
  std::size_t not_music_ = 0;
  bool has_entries_ = false;  ///< of cue sheets
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

void run(const Options& options, Context& context) {
  auto& console = context.console;
  const Scan scan(options.paths, options.models, context.settings);
  const auto& models = scan.models();
  Table table(models, os::terminal_width());
  const CsvRows csv({"path", "status", "seconds"}, models, {"message", "music", "track", "start", "title"});
  Summary summary(models);
  if (options.format == "csv") console.print(csv.header());
  scan.run([&](const Track& track) {
    summary.add(track);
    if (options.format == "jsonl") console.print(to_json(track, models) + '\n');
    if (options.format == "csv") console.print(csv.row(track));
    if (track.status == Status::error) return console.report_failure(name_of(track) + ": " + track.message);
    if (options.format == "table") console.print(table.lines(track));
  });
  summary.say(console);
}

}  // namespace

void add_scan(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb(
      "scan", "Name the genre, mood, tempo and key of audio, and the composer of MIDI",
      "~/Music --format csv > labels.csv");
  verb.add_option("PATH", options->paths, "Files and folders")->required();
  add_models(verb, options->models);
  add_format(verb, options->format, {"table", "csv", "jsonl"});
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
