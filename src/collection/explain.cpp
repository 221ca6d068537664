#include "earmark/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "base/locate.hpp"
#include "base/parallel.hpp"
#include "collection/peers.hpp"
#include "collection/reference.hpp"
#include "earmark/error.hpp"
#include "earmark/scan.hpp"
#include "features/groove.hpp"
#include "features/timeline.hpp"
#include "library/analyse.hpp"
#include "mix/faults.hpp"

namespace earmark {
namespace {

using collection::Analysed;
using collection::Answerer;
using collection::Choice;
using collection::Metered;

/// Why a file could not be heard, with its name.
std::string unheard(const library::File& file, const Track& track) {
  return name_of(Track{.path = file.path, .number = file.entry}) + ": " + cause_of(track);
}

/// Hears a track's timeline on a thread and a worker of its own, while the caller's meter it.
class Timeline {
 public:
  Timeline(library::File file, Settings settings) : file_(std::move(file)), settings_(std::move(settings)) {
    const bool has_core = job_count(settings_.jobs) > 1;
    if (has_core) {
      settings_.notice = [](const std::string&) {};
      settings_.progress = [this](const Progress&) {
        if (is_abandoned_) throw Error("abandoned");
      };
    }
    heard_ = std::async(has_core ? std::launch::async : std::launch::deferred, [this] { return hear(); });
  }
  Timeline(const Timeline&) = delete;
  ~Timeline() { is_abandoned_ = true; }

  /// Throws if the track is not ok.
  features::Analysis get(const OnProgress& progress) {
    constexpr std::chrono::milliseconds patience(100);
    while (heard_.wait_for(patience) == std::future_status::timeout)
      progress({.task = "Listening", .total = 1});
    auto analysed = heard_.get();
    if (analysed.track.status != Status::ok) throw Error(unheard(file_, analysed.track));
    return std::move(analysed.analyses[0].value());
  }

 private:
  Analysed hear() const {
    const features::FeatureSet* sets[] = {&features::timeline};
    library::Library library(settings_);
    Analysed analysed;
    library::analyse({&file_, 1}, sets, library, library::Listing::passing, settings_,
                     [&](std::vector<Analysed> run) { analysed = std::move(run[0]); });
    return analysed;
  }

  library::File file_;
  Settings settings_;
  std::atomic<bool> is_abandoned_ = false;
  std::future<Analysed> heard_;  ///< last, since it waits for the thread
};

std::vector<Stretch> stretches_of(std::span<const float> timeline, const Answerer& answerer) {
  std::vector<Stretch> stretches;
  std::vector<Analysed> parts;
  for (auto row = timeline.begin(); row != timeline.end(); row += features::timeline.columns) {
    stretches.push_back({.start = row[features::start_column], .end = row[features::end_column]});
    const auto groove = row + features::first_groove_column;
    parts.push_back({.analyses = {features::Analysis{.dense = {row + features::first_musicnn_column, groove}},
                                  features::Analysis{.dense = {groove, groove + features::groove.columns}}}});
  }
  answerer.answer(parts);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    stretches[i].predictions = parts[i].track.predictions.or_blank();
    stretches[i].is_music = parts[i].track.music;
  }
  return stretches;
}

void check_followable(const Answerer& answerer) {
  for (const auto& model : answerer.models()) {
    if (model.features() != features::musicnn.name && model.features() != features::groove.name) {
      throw Error(
          fmt::format("the model \"{}\" uses {} features, and only musicnn and groove ones can be followed "
                      "through a track",
                      model.name(), model.features()));
    }
  }
}

/// One run of `explain`.
class Explainer {
 public:
  Explainer(const std::string& path, const std::vector<Model>& own_models, const Settings& settings)
      : own_models_(own_models),
        settings_(settings),
        answerer_(audio_models(own_models), settings),
        file_(collection::track_named(path)),
        out_{.path = path} {
    check_followable(answerer_);
    if (!file_.problem.empty()) throw Error(path + ": " + file_.problem);
  }

  /// Takes a file, a label or a folder as the reference.
  void choose(const std::string& like) {
    out_.like = like;
    std::error_code unreachable;
    const bool is_folder = std::filesystem::is_directory(like, unreachable);
    if (!is_folder && names_a_file(like)) {
      choice_ = collection::choose_file(like);
      return;
    }
    if (!is_folder || like.find('/') == std::string::npos) {
      auto peers = collection::peers_of(file_, like, own_models_, library_, settings_);
      if (peers.problem.empty()) return choose(std::move(peers));
      if (!is_folder) throw Error(peers.problem);
    }
    choice_ = collection::choose_in_folder(like, file_, settings_);
    if (choice_->files.empty()) throw Error(like + ": it has no other audio to compare with");
  }

  void choose(const std::vector<std::string>& names) {
    choice_ = names.size() == 1 ? collection::choose_file(names[0])
                                : collection::choose_among(names, file_, Reference::Kind::folder);
    if (choice_->files.empty()) throw Error("there is no other track to compare with");
  }

  Explanation run(Scope scope) && {
    std::optional<Timeline> timeline;
    if (scope == Scope::all) timeline.emplace(file_, settings_);

    std::vector files = {file_};
    if (choice_) files.insert(files.end(), choice_->files.begin(), choice_->files.end());
    auto metered = collection::meter(files, library_, answerer_, settings_);
    const auto& own = metered[0];
    describe(own);
    if (choice_) compare(own, *choice_, std::span(metered).subspan(1));
    if (timeline) follow(timeline->get(settings_.progress));
    return std::move(out_);
  }

 private:
  /// Whether it is a file or an entry of one, or else can only have been meant as a path.
  static bool names_a_file(const std::string& like) {
    const bool looks_like_path = like.starts_with('/') || like.starts_with("./") || like.starts_with("../");
    return looks_like_path || os::Stamp::of(file_of(like));
  }

  void choose(collection::Peers peers) {
    out_.like = peers.label;
    out_.peers = peers.names.size();
    choice_ = collection::choose_among(std::move(peers.names), file_, Reference::Kind::label);
    peers_ = std::move(peers);
  }

  void describe(const Metered& own) {
    const auto& track = out_.track = own.analysed.track;
    if (track.status != Status::ok) throw Error(out_.path + ": " + cause_of(track));
    out_.message = track.message;
    out_.seconds = track.seconds;
    out_.mix = own.measures();
    out_.faults = mix::faults_of(own.hearing);
    if (peers_) out_.traits = collection::traits_of(own.analysed, *peers_);
  }

  void compare(const Metered& own, const Choice& choice, std::span<Metered> others) {
    Reference reference{.kind = choice.kind, .candidates = choice.candidates};
    std::vector<Metered> heard;
    for (std::size_t i = 0; i < others.size(); ++i) {
      if (others[i].analysed.track.status == Status::ok) {
        heard.push_back(std::move(others[i]));
      } else {
        reference.failures.push_back(unheard(choice.files[i], others[i].analysed.track));
      }
    }
    // A label's traits come from the library, and so hold even if its drive is unplugged.
    if (heard.empty() && !peers_) throw Error(reference.failures.at(0));
    if (heard.empty())
      return settings_.notice("the mix is not compared, as no file of " + out_.like + " can be heard");
    for (const auto& failure : reference.failures) settings_.notice("left out of the reference: " + failure);
    collection::compare(own, std::move(heard), reference, out_.findings);
    out_.reference = std::move(reference);
  }

  void follow(const features::Analysis& timeline) {
    if (out_.message.empty()) out_.message = timeline.message;  // excerpts may have missed the damage
    out_.models = answerer_.models();
    out_.predictions = out_.track.predictions.or_blank();
    out_.stretches = stretches_of(timeline.dense, answerer_);
  }

  const std::vector<Model>& own_models_;
  const Settings& settings_;
  Answerer answerer_;
  library::Library library_{settings_};
  library::File file_;
  std::optional<Choice> choice_;
  std::optional<collection::Peers> peers_;
  Explanation out_;
};

}  // namespace

Explanation explain(const std::string& path, const std::string& like, const std::vector<Model>& own_models,
                    const Settings& settings, Scope scope) {
  Explainer explainer(path, own_models, settings);
  if (!like.empty()) explainer.choose(like);
  return std::move(explainer).run(scope);
}

Explanation explain_mix(const std::string& path, const std::vector<std::string>& references,
                        const Settings& settings) {
  const std::vector<Model> no_models;
  Explainer explainer(path, no_models, settings);
  if (!references.empty()) explainer.choose(references);
  return std::move(explainer).run(Scope::mix);
}

}  // namespace earmark
