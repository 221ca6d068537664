#include "features/hearing.hpp"

#include <algorithm>

#include "features/ear.hpp"

namespace earmark::features {
namespace {

constexpr int most_excerpts = 10;
constexpr int slack = 1200;  // samples; a length from timestamps may count the padding of the last packet

/// The first samples of excerpts that are spread evenly. Those of a short clip overlap.
std::vector<std::int64_t> excerpt_starts(std::int64_t samples) {
  const auto room = samples - net::patch_samples - slack;  // the latest possible start
  if (room <= 0) return {};
  const auto count = std::min<std::int64_t>(2 * room / net::patch_samples + 2, most_excerpts);
  // From the first start to the last. In a long track, each excerpt is at the middle of its tenth.
  const auto span = std::min(room, samples - samples / most_excerpts);
  std::vector<std::int64_t> starts(count);
  for (int i = 0; i < count; ++i) starts[i] = (room - span) / 2 + span * i / (count - 1);
  return starts;
}

/// Gives the patches of a sound to an ear for each set.
class Listener {
 public:
  Listener(audio::Sound& sound, std::span<const FeatureSet* const> sets) : sound_(sound) {
    for (const auto* set : sets) ears_.push_back(std::get<FeatureSet::MakeEar>(set->extract)());
  }

  /// Hears the patch from this sample on. False if the sound ends before it does.
  bool hear(std::int64_t start) {
    const auto patch = read_patch(sound_, start);
    if (!patch) return false;
    ++patches_;
    if (patch->is_silent()) return true;
    ++sounding_;
    for (const auto& ear : ears_) ear->hear(*patch);
    return true;
  }

  int sounding() const { return sounding_; }

  std::vector<Analysis> analyses() {
    const Analysis failed{.status = patches_ > 0 ? Status::silent : Status::too_short,
                          .seconds = sound_.seconds()};
    std::vector<Analysis> analyses;
    for (const auto& ear : ears_) {
      analyses.push_back(sounding_ > 0 ? Analysis{.seconds = failed.seconds, .dense = ear->row()} : failed);
    }
    return analyses;
  }

 private:
  audio::Sound& sound_;
  std::vector<std::unique_ptr<Ear>> ears_;
  int patches_ = 0;
  int sounding_ = 0;
};

std::vector<Analysis> hear_patches(audio::Sound& sound, std::span<const FeatureSet* const> sets, bool whole) {
  if (sets.empty()) return {};
  if (!whole) {
    const auto starts = excerpt_starts(std::llround(sound.seconds() * net::sample_rate));
    Listener excerpts(sound, sets);
    for (const auto start : starts) excerpts.hear(start);
    if (2 * excerpts.sounding() > std::ssize(starts)) return excerpts.analyses();
  }
  // A track that is mostly silence is heard whole too, since excerpts may have missed its sound.
  Listener all(sound, sets);
  for (std::int64_t start = 0; all.hear(start);) start += net::patch_samples;
  return all.analyses();
}

bool has_ear(const FeatureSet* set) { return std::holds_alternative<FeatureSet::MakeEar>(set->extract); }

}  // namespace

Excerpts excerpts_of(audio::Sound& sound, std::span<const FeatureSet* const> sets, bool whole) {
  if (whole || std::ranges::none_of(sets, has_ear)) return {};
  constexpr double rate = net::sample_rate;
  Excerpts excerpts{.seconds = net::patch_samples / rate};
  for (const auto start : excerpt_starts(std::llround(sound.seconds() * rate))) {
    excerpts.starts.push_back(static_cast<double>(start) / rate);
  }
  return excerpts;
}

std::vector<Analysis> hear(audio::Sound& sound, std::span<const FeatureSet* const> sets, bool whole) {
  std::vector<const FeatureSet*> with_ears;
  std::ranges::copy_if(sets, std::back_inserter(with_ears), has_ear);
  auto from_patches = hear_patches(sound, with_ears, whole);
  auto next = from_patches.begin();
  std::vector<Analysis> analyses;
  for (const auto* set : sets) {
    analyses.push_back(has_ear(set) ? std::move(*next++)
                                    : std::get<FeatureSet::Hear>(set->extract)(sound, whole));
  }
  return analyses;
}

}  // namespace earmark::features
