#include "earmark/collection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/chunks.hpp"
#include "collection/agreement.hpp"
#include "collection/jobs.hpp"
#include "collection/label.hpp"
#include "collection/models.hpp"
#include "collection/paths.hpp"
#include "collection/search_words.hpp"
#include "earmark/error.hpp"
#include "earmark/scan.hpp"
#include "earmark/text.hpp"
#include "os/folders.hpp"

namespace earmark {
namespace {

using collection::Analysed;

constexpr std::size_t tracks_at_once = 240;  // that are answered together

/// The parts of a query that need no answers: its folder and words, and the settings' excludes.
class NameFilter {
 public:
  NameFilter(const Query& query, const Settings& settings)
      : excludes_(settings), words_(collection::search_words(query.words)) {
    if (!query.folder.empty()) folder_ = os::real_path(query.folder);
  }

  /// Whether it is likely to turn most tracks away.
  bool is_narrow() const { return !folder_.empty() || !words_.empty(); }

  bool passes(const Track& track) const {
    return collection::is_within(track.path, folder_) && has_words(track) && !excludes_.match(track.path);
  }

 private:
  bool has_words(const Track& track) const {
    if (words_.empty()) return true;
    const auto text = fmt::format("{} {} {} {}", folded(track.path), folded(track.artist),
                                  folded(track.title), folded(track.album));
    return std::ranges::all_of(words_,
                               [&](const auto& word) { return text.find(word) != std::string::npos; });
  }

  collection::Excludes excludes_;
  std::string folder_;
  std::vector<std::string> words_;
};

/// The labels and ranges of a query, for tracks that `models` have answered.
class AnswerFilter {
 public:
  AnswerFilter(const Query& query, const std::vector<Model>& models) : ranges_(query.ranges) {
    for (const auto& wanted : query.labels) {
      const std::span model(&models[collection::place_of_model(models, wanted.model)], 1);
      const auto label = collection::Label::find(models, model, wanted.label);
      if (!label)
        throw Error(fmt::format("the model \"{}\" has no label \"{}\"", wanted.model, wanted.label));
      labels_.push_back(*label);
    }
    for (const auto& range : ranges_) {
      if (!models[collection::place_of_model(models, range.model)].gives_number()) {
        throw Error(fmt::format("the model \"{}\" gives labels, not a number", range.model));
      }
    }
  }

  bool passes(const Track& track) const {
    const auto is_sure = [&](const collection::Label& label) { return label.fits(track.predictions); };
    const auto is_in_range = [&](const Query::Range& range) {
      const auto* answer = track.predictions.find(range.model);
      return answer != nullptr && answer->number >= range.least && answer->number <= range.most;
    };
    return std::ranges::all_of(labels_, is_sure) && std::ranges::all_of(ranges_, is_in_range);
  }

 private:
  std::vector<collection::Label> labels_;
  std::vector<Query::Range> ranges_;
};

/// Throws if one of them is not among `models`.
std::set<std::string> models_named_in(const Query& query, const std::vector<Model>& models) {
  std::set<std::string> names;
  for (const auto& label : query.labels) names.insert(label.model);
  for (const auto& range : query.ranges) names.insert(range.model);
  for (const auto& name : names) collection::place_of_model(models, name);
  return names;
}

}  // namespace

struct Collection::Parts {
  Parts(Settings given, const std::vector<Model>& own_models)
      : settings(std::move(given)),
        models(all_models(own_models)),
        answerer(models, settings),
        library(settings) {}

  /// Reads what has been said since, and learns again if that or the library has changed.
  void catch_up() {
    answerer.catch_up();
    const auto& word = *answerer.word();
    if (!word.genres().empty()) answerer.guesser()->learn(word);
  }

  std::vector<Track> tracks(std::span<const TrackId> ids, const collection::Answerer& by) {
    auto found = library.tracks(ids, by.sets());
    by.answer(found);
    std::vector<Track> tracks;
    for (auto& analysed : found) tracks.push_back(std::move(analysed.track));
    return tracks;
  }

  void for_each_named(const NameFilter& names, const std::function<void(Track&)>& take) {
    library.for_each({}, [&](Analysed& analysed) {
      if (names.passes(analysed.track)) take(analysed.track);
    });
  }

  /// It runs only the models that the query needs, and only on the tracks that its names leave.
  void for_each_match(const Query& query, const std::function<void(Track&)>& take) {
    const NameFilter names(query, settings);
    if (query.labels.empty() && query.ranges.empty()) return for_each_named(names, take);
    const auto asked = models_named_in(query, answerer.models());
    const collection::Answerer needed(collection::models_needed_for(asked, models), settings);
    const AnswerFilter answers(query, needed.models());
    if (!names.is_narrow()) {
      return collection::read(library, needed, settings, [&](Analysed& analysed) {
        if (answers.passes(analysed.track) && names.passes(analysed.track)) take(analysed.track);
      });
    }
    std::vector<TrackId> ids;
    for_each_named(names, [&](const Track& track) { ids.push_back(track.id); });
    for (const auto chunk : chunks_of(std::span(ids), tracks_at_once)) {
      settings.progress({.task = "Searching"});
      for (auto& track : tracks(chunk, needed)) {
        if (answers.passes(track)) take(track);
      }
    }
  }

  Settings settings;
  std::vector<Model> models;  ///< as they are without the word
  collection::Answerer answerer;
  library::Library library;
};

Collection::Collection(Settings settings, const std::vector<Model>& own_models)
    : parts_(std::make_unique<Parts>(std::move(settings), own_models)) {}

Collection::Collection(Collection&&) noexcept = default;
Collection& Collection::operator=(Collection&&) noexcept = default;
Collection::~Collection() = default;

const std::vector<Model>& Collection::models() const { return parts_->answerer.models(); }

void Collection::scan(const std::vector<std::filesystem::path>& paths,
                      const std::function<void(const Track&)>& take) {
  parts_->catch_up();
  const auto& settings = parts_->settings;
  collection::scan(library::walk(paths, settings), parts_->library, parts_->answerer, settings, take);
}

std::optional<Track> Collection::find(TrackId id) {
  parts_->catch_up();
  auto tracks = parts_->tracks({&id, 1}, parts_->answerer);
  if (tracks.empty()) return {};
  return std::move(tracks[0]);
}

Page Collection::query(const Query& query) {
  parts_->catch_up();
  std::vector<std::tuple<std::string, double, TrackId>> matches;
  parts_->for_each_match(
      query, [&](Track& track) { matches.emplace_back(std::move(track.path), track.start, track.id); });
  std::ranges::sort(matches);
  std::vector<TrackId> ids;
  for (auto i = query.offset; i < matches.size() && ids.size() < query.limit; ++i) {
    ids.push_back(std::get<TrackId>(matches[i]));
  }
  return {.tracks = parts_->tracks(ids, parts_->answerer), .total = matches.size()};
}

Similar Collection::nearest(const std::vector<std::string>& names, std::size_t count) {
  parts_->catch_up();
  return collection::nearest(names, count, parts_->library, parts_->answerer, parts_->settings);
}

std::size_t Collection::forget(const std::filesystem::path& path) {
  if (path.empty()) throw Error("the path to forget is empty");
  return parts_->library.forget(os::real_path(path));
}

}  // namespace earmark
