#include "earmark/scan.hpp"

#include <fmt/format.h>

#include <map>

#include "cli/columns.hpp"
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

using Counts = std::map<std::string, std::size_t>;

/// "genre: 36 unsure, 16 Classical, 11 Rock". On a terminal, it goes on in indented lines that fit.
void say_counts(const Model& model, const Counts& counts, Console& console) {
  if (counts.empty()) return console.say(model.name() + ": no usable file is of its kind, audio or MIDI");
  std::multimap<std::size_t, std::string, std::greater<>> ranked;
  for (const auto& [label, count] : counts) ranked.emplace(count, fmt::format(" {} {},", count, label));
  const auto width = os::terminal_width();
  auto line = model.name() + ':';
  for (const auto& [count, item] : ranked) {
    if (width > 0 && width_of(printable(line + item)) > width) console.say(std::exchange(line, " "));
    line += item;
  }
  line.pop_back();  // the last comma
  console.say(line);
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

  void say(Console& console, std::chrono::duration<double> spent) {
    if (tracks_ == 0) return console.say("No music was found.");
    auto line =
        fmt::format("{} in {:.1f} s: {} analysed, {} from the library",
                    counted(tracks_, has_entries_ ? "track" : "file"), spent.count(), analysed_, known_);
    for (const auto& [status, words] :
         {std::pair{Status::silent, "silent"}, {Status::too_short, "too short"}, {Status::error, "failed"}}) {
      if (statuses_[status] > 0) line += fmt::format("; {} {}", statuses_[status], words);
    }
    if (not_music_ > 0) line += fmt::format("; {} not music", not_music_);
    console.say(line);
    if (statuses_[Status::ok] == not_music_) return;
    for (std::size_t i = 0; i < models_.size(); ++i) {
      if (models_[i].gives_number() || (labels_[i].empty() && not_music_ > 0)) continue;
      say_counts(models_[i], labels_[i], console);
    }
  }

 private:
  const std::vector<Model>& models_;
  std::vector<Counts> labels_;  ///< for each model
  std::map<Status, std::size_t> statuses_;
  std::size_t tracks_ = 0;
  std::size_t analysed_ = 0;
  std::size_t known_ = 0;
  std::size_t not_music_ = 0;
  bool has_entries_ = false;  ///< of cue sheets
};

void run(const Options& options, Context& context) {
  auto& console = context.console;
  const auto began = std::chrono::steady_clock::now();
  const Scan scan(options.paths, options.models, context.settings);
  const auto& models = scan.models();
  Table table(models, os::terminal_width());
  const auto csv = CsvRows::of_scan(models);
  Summary summary(models);
  if (options.format == "csv") console.print(csv.header());
  scan.run([&](const Track& track) {
    summary.add(track);
    if (options.format == "jsonl") console.print(to_json(track, models) + '\n');
    if (options.format == "csv") console.print(csv.row(track));
    if (track.status == Status::error) return console.report_failure(name_of(track) + ": " + track.message);
    if (options.format == "table") console.print(table.lines(track));
  });
  if (table.has_question_mark()) console.say("A question mark follows a guess that is unsure.");
  summary.say(console, std::chrono::steady_clock::now() - began);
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
