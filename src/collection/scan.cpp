#include "earmark/scan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "audio/samples.hpp"
#include "collection/jobs.hpp"
#include "collection/models.hpp"
#include "collection/scan_job.hpp"
#include "earmark/error.hpp"
#include "features/hearing.hpp"
#include "library/analyse.hpp"

namespace earmark {

using features::Medium;

namespace {

std::vector<Medium> media_in(const library::Walk& walk) {
  std::vector<Medium> media;
  for (const auto medium : {Medium::audio, Medium::midi}) {
    if (std::ranges::count(walk.files, medium, &library::File::medium) > 0) media.push_back(medium);
  }
  return media;
}

}  // namespace

collection::ScanJob::ScanJob(const std::vector<std::filesystem::path>& paths,
                             const std::vector<Model>& own_models, const Settings& settings,
                             Answerer::Genre genre)
    : walk(library::walk(paths, settings)),
      answerer(models_for(media_in(walk), own_models), settings, genre) {}

void collection::ScanJob::run(const Settings& settings, const std::function<void(const Track&)>& take) const {
  library::Library library(settings);
  scan(walk, library, answerer, settings, take);
}

struct Scan::Files : collection::ScanJob {
  using ScanJob::ScanJob;
};

Scan::Scan(const std::vector<std::filesystem::path>& paths, const std::vector<Model>& own_models,
           Settings settings)
    : settings_(std::move(settings)),
      files_(std::make_shared<Files>(paths, own_models, settings_, word::Genre::both)),
      models_(files_->answerer.models()) {}

void Scan::run(const std::function<void(const Track&)>& take) const { files_->run(settings_, take); }

Track label_samples(std::span<const float> samples, int channels, int rate, const std::vector<Model>& models,
                    bool whole) {
  audio::Samples sound(samples, channels, rate);
  const collection::Answerer answerer(models);
  library::Analysed analysed{.track = {.seconds = sound.seconds(), .analysed = true}};
  for (const auto* set : answerer.sets()) {
    if (set->medium() != Medium::audio) throw Error(fmt::format("{} features are for MIDI", set->name));
  }
  for (auto& analysis : features::hear(sound, answerer.sets(), whole))
    analysed.analyses.emplace_back(std::move(analysis));
  analysed.sum_up();
  answerer.answer({&analysed, 1});
  return std::move(analysed.track);
}

}  // namespace earmark
