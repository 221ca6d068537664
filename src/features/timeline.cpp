#include "features/timeline.hpp"

#include <algorithm>

#include "features/ear.hpp"
#include "features/groove.hpp"
#include "features/harmony.hpp"
#include "features/rhythm.hpp"

namespace earmark::features {
namespace {

constexpr std::int64_t most_stretches = 64;
constexpr std::int64_t fewest_patches = 2;         // in a stretch
constexpr std::int64_t fewest_groove_patches = 8;  // 24 s, which a key needs

/// Patches, by their places in the track.
struct Span {
  std::int64_t first;
  std::int64_t end;
};

std::unique_ptr<Ear> ear_for(const FeatureSet& set) { return std::get<FeatureSet::MakeEar>(set.extract)(); }

float seconds_at(std::int64_t patch) {
  return static_cast<float>(patch) * net::patch_samples / net::sample_rate;
}

/// The rows of some stretches of `step` patches, which share their groove features.
std::vector<std::vector<float>> hear_passage(audio::Sound& sound, Span passage, std::int64_t step,
                                             std::int64_t patches) {
  std::vector<std::vector<float>> rows;
  const auto groove_ear = ear_for(groove);
  for (auto first = passage.first; first < passage.end; first += step) {
    const auto musicnn_ear = ear_for(musicnn);
    bool has_sound = false;
    for (auto place = first; place < first + step; ++place) {
      const auto patch = read_patch(sound, place * net::patch_samples);
      if (!patch || patch->is_silent()) continue;
      musicnn_ear->hear(*patch);
      groove_ear->hear(*patch);
      has_sound = true;
    }
    if (!has_sound) continue;
    const float end = first + step < patches ? seconds_at(first + step) : static_cast<float>(sound.seconds());
    rows.push_back({seconds_at(first), end});
    std::ranges::copy(musicnn_ear->row(), std::back_inserter(rows.back()));
  }
  if (rows.empty()) return rows;
  const auto shared = groove_ear->row();
  for (auto& row : rows) row.insert(row.end(), shared.begin(), shared.end());
  return rows;
}

Analysis hear(audio::Sound& sound, bool /*whole*/) {
  const double seconds = sound.seconds();
  const auto patches = static_cast<std::int64_t>(seconds * net::sample_rate) / net::patch_samples;
  const auto step = std::max(fewest_patches, (patches + most_stretches - 1) / most_stretches);
  const auto passage = (fewest_groove_patches + step - 1) / step * step;

  Analysis analysis{.status = patches > 0 ? Status::silent : Status::too_short, .seconds = seconds};
  for (std::int64_t first = 0; first < patches;) {
    // The last passage takes in a rest that is too short for one of its own.
    const auto end = first + passage + fewest_groove_patches > patches ? patches : first + passage;
    for (const auto& row : hear_passage(sound, {.first = first, .end = end}, step, patches)) {
      analysis.status = Status::ok;
      analysis.dense.insert(analysis.dense.end(), row.begin(), row.end());
    }
    first = end;
  }
  return analysis;
}

std::string column_name(int column) {
  if (column == start_column) return "start";
  if (column == end_column) return "end";
  if (column < first_groove_column) return musicnn.column_name(column - first_musicnn_column);
  return groove.column_name(column - first_groove_column);
}

}  // namespace

const FeatureSet timeline{.name = "timeline",
                          .version = 2,
                          .columns = first_groove_column + Rhythm::columns + Harmony::columns,
                          .column_name = column_name,
                          .extract = hear};

}  // namespace earmark::features
