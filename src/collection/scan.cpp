#include "earmark/scan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "audio/samples.hpp"
#include "collection/jobs.hpp"
#include "collection/models.hpp"
#include "earmark/error.hpp"

namespace earmark {

using features::Medium;

struct Scan::Files : library::Walk {};

Scan::Scan(const std::vector<std::filesystem::path>& paths, const std::vector<Model>& own_models,
           Settings settings)
    : settings_(std::move(settings)),
      files_(std::make_shared<Files>(Files{library::walk(paths, settings_)})) {
  std::vector<Medium> media;
  for (const auto medium : {Medium::audio, Medium::midi}) {
    if (std::ranges::count(files_->files, medium, &library::File::medium) > 0) media.push_back(medium);
  }
  models_ = collection::models_for(media, own_models);
}

void Scan::run(const std::function<void(const Track&)>& take) const {
  library::Library library(settings_);
  collection::scan(*files_, library, collection::Answerer(models_), settings_, take);
}

Track label_samples(std::span<const float> samples, int channels, int rate, const std::vector<Model>& models,
                    bool whole) {
  audio::Samples sound(samples, channels, rate);
  const collection::Answerer answerer(models);
  library::Analysed analysed{.track = {.seconds = sound.seconds(), .analysed = true}};
  for (const auto* set : answerer.sets()) {
    if (set->medium() != Medium::audio) throw Error(fmt::format("{} features are for MIDI", set->name));
    analysed.analyses.emplace_back(std::get<features::FeatureSet::Hear>(set->extract)(sound, whole));
  }
  analysed.sum_up();
  answerer.answer({&analysed, 1});
  return std::move(analysed.track);
}

}  // namespace earmark
