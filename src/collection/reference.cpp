#include "collection/reference.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cmath>

#include "earmark/error.hpp"
#include "earmark/mixing.hpp"
#include "library/analyse.hpp"
#include "mix/findings.hpp"
#include "mix/usual.hpp"

namespace earmark::collection {
namespace {

using library::File;

constexpr std::size_t most_members = 24;  // enough for a usual range, and some seconds to hear

File as_one_track(File file) {
  file.undivided = file.entry == 0;
  if (file.problem.empty() && file.medium != features::Medium::audio)
    file.problem = "it is MIDI, and has no mix";
  return file;
}

/// Hears files for the answerer's sets, and for the meters.
std::vector<Analysed> analyse(std::span<const File> files, library::Library& library,
                              const Answerer& answerer, const Settings& settings) {
  std::vector sets(answerer.sets().begin(), answerer.sets().end());
  sets.push_back(&mix::hearing_set);
  std::vector<Analysed> tracks(files.size());
  library::analyse(files, sets, library, library::Listing::passing, settings, [&](std::vector<Analysed> run) {
    for (auto& analysed : run) tracks[analysed.file] = std::move(analysed);
  });
  return tracks;
}

/// Takes the hearing out of a track's analyses. False if it is damaged, or is that of another file.
bool unpack(Metered& metered, const File& file) {
  auto& analyses = metered.analysed.analyses;
  if (metered.analysed.track.status != Status::ok) return true;
  auto hearing = mix::unpacked(analyses.back().value().dense);
  analyses.pop_back();
  if (!hearing) return false;
  metered.hearing = std::move(*hearing);
  return metered.hearing.file_mark == mix::mark_of(file.stamp);
}

/// How far a track's balance lies from the middle one, in dB.
float distance(const Metered& one, const ByBand<Usual>& balance) {
  const auto whole = one.hearing.whole();
  float sum = 0;
  for (std::size_t band = 0; band < band_count; ++band) {
    sum += std::abs(whole.balance({band, band + 1}) - balance[band].middle);
  }
  return sum;
}

/// Fills in the usual values from the members.
void sum_up(Reference& reference, float loudness) {
  const auto usual = [&](const auto& measure) {
    return mix::usual_of(reference.members,
                         [&](const Reference::Member& one) { return std::invoke(measure, one.mix); });
  };
  reference.loudness =
      mix::usual_of(reference.members, [&](const Reference::Member& one) { return loudness - one.gain; });
  reference.loudness_range = usual(&Mix::loudness_range);
  reference.true_peak = usual(&Mix::true_peak);
  reference.crest = usual(&Mix::crest);
  reference.correlation = usual(&Mix::correlation);
  reference.mono_loss = usual(&Mix::mono_loss);
  reference.bandwidth = usual(&Mix::bandwidth);
  for (std::size_t band = 0; band < band_count; ++band) {
    reference.balance[band] = usual([&](const Mix& one) { return one.balance[band]; });
    reference.width[band] = usual([&](const Mix& one) { return one.width[band]; });
  }
}

}  // namespace

File track_named(const std::string& name) { return as_one_track(library::Describer()(name)); }

Choice choose_file(const std::string& name) { return {.files = {track_named(name)}, .candidates = 1}; }

Choice choose_among(std::vector<std::string> names, const File& track, Reference::Kind kind) {
  std::ranges::sort(names, {}, [](const std::string& name) { return XXH3_64bits(name.data(), name.size()); });
  Choice choice{.kind = kind, .candidates = names.size()};
  const auto own_name = name_of(Track{.path = track.real_path, .number = track.entry});
  choice.candidates -= std::erase(names, own_name);

  // Files that have gone make room for others, and a few stay to say why.
  std::size_t readable = 0;
  library::Describer describe;
  for (auto name = names.begin(); name != names.end() && readable < most_members; ++name) {
    auto file = as_one_track(describe(*name));
    if (file.real_path == track.real_path && file.entry == track.entry) continue;
    if (file.problem.empty()) ++readable;
    if (file.problem.empty() || choice.files.size() - readable < most_members)
      choice.files.push_back(std::move(file));
  }
  return choice;
}

Choice choose_in_folder(const std::string& folder, const File& track, const Settings& settings) {
  const std::filesystem::path paths[] = {folder};
  std::vector<std::string> names;
  for (const auto& file : library::walk(paths, settings).files) {
    if (file.medium != features::Medium::audio) continue;
    const auto& path = file.real_path.empty() ? file.path : file.real_path;
    if (file.division == nullptr || file.division->entries.empty()) {
      names.push_back(path);
      continue;
    }
    for (const auto& entry : file.division->entries)
      names.push_back(name_of(Track{.path = path, .number = entry.number}));
  }
  return choose_among(std::move(names), track, Reference::Kind::folder);
}

Mix Metered::measures() const {
  auto measures = mix::measures_of(hearing);
  const auto mixing = mixing_of(analysed.track);
  measures.tempo = mixing.bpm;
  measures.key = mixing.key;
  return measures;
}

std::vector<Metered> meter(std::span<const File> files, library::Library& library, const Answerer& answerer,
                           const Settings& settings) {
  std::vector<Metered> all;
  std::vector<std::size_t> stale;
  std::vector<File> stale_files;
  for (auto& analysed : analyse(files, library, answerer, settings)) {
    const auto place = all.size();
    if (unpack(all.emplace_back(Metered{.analysed = std::move(analysed)}), files[place])) continue;
    stale.push_back(place);
    stale_files.push_back(files[place]);
  }
  auto anew = settings;
  anew.rescan = true;
  for (std::size_t i = 0; auto& analysed : analyse(stale_files, library, answerer, anew)) {
    auto& metered = all[stale[i]] = {.analysed = std::move(analysed)};
    if (!unpack(metered, stale_files[i++]))
      throw Error(metered.analysed.track.path + ": it cannot be measured");
  }

  for (std::size_t i = 0; i < all.size(); ++i) {
    auto& analysed = all[i].analysed;
    if (analysed.track.status != Status::ok) continue;
    answerer.answer({&analysed, 1});
    analysed.track.path = files[i].real_path;
  }
  return all;
}

void compare(const Metered& track, std::vector<Metered> others, Reference& reference,
             std::vector<Finding>& findings) {
  ByBand<Usual> balance;
  for (std::size_t band = 0; band < band_count; ++band) {
    balance[band] = mix::usual_of(others, [&](const Metered& one) {
      return one.hearing.whole().balance({band, band + 1});
    });
  }
  std::ranges::stable_sort(others, {}, [&](const Metered& one) { return distance(one, balance); });

  const auto played = [](const mix::Hearing& one) { return one.loudness + one.playing_gain(); };
  std::vector<mix::Hearing> hearings;
  for (auto& other : others) {
    reference.members.push_back({.track = other.analysed.track,
                                 .mix = other.measures(),
                                 .gain = played(track.hearing) - played(other.hearing)});
    hearings.push_back(std::move(other.hearing));
  }
  sum_up(reference, track.hearing.loudness);

  const mix::Comparison comparison(track.hearing, hearings);
  reference.is_version = comparison.is_version();
  reference.delay = comparison.delay();
  findings = mix::findings_of(comparison);
}

}  // namespace earmark::collection
