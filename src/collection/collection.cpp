#include "earmark/collection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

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

/// Holds tracks against a query.
class Matcher {
 public:
  Matcher(const Query& query, const std::vector<Model>& models, const Settings& settings)
      : query_(query), excludes_(settings), words_(collection::search_words(query.words)) {
    if (!query.folder.empty()) folder_ = os::real_path(query.folder);
    for (const auto& wanted : query.labels) {
      const std::span model(&models[collection::place_of_model(models, wanted.model)], 1);
      const auto label = collection::Label::find(models, model, wanted.label);
      if (!label)
        throw Error(fmt::format("the model \"{}\" has no label \"{}\"", wanted.model, wanted.label));
      labels_.push_back(*label);
    }
    for (const auto& range : query.ranges) {
      if (!models[collection::place_of_model(models, range.model)].gives_number()) {
        throw Error(fmt::format("the model \"{}\" gives labels, not a number", range.model));
      }
    }
  }

  bool needs_answers() const { return !query_.labels.empty() || !query_.ranges.empty(); }

  bool matches(const Track& track) const {
    const auto is_sure = [&](const collection::Label& label) { return label.fits(track.predictions); };
    const auto is_in_range = [&](const Query::Range& range) {
      const auto* answer = track.predictions.find(range.model);
      return answer != nullptr && answer->number >= range.least && answer->number <= range.most;
    };
    return collection::is_within(track.path, folder_) && std::ranges::all_of(labels_, is_sure) &&
           std::ranges::all_of(query_.ranges, is_in_range) && has_words(track) &&
           !excludes_.match(track.path);
  }

 private:
  bool has_words(const Track& track) const {
    if (words_.empty()) return true;
    const auto text = fmt::format("{} {} {} {}", folded(track.path), folded(track.artist),
                                  folded(track.title), folded(track.album));
    return std::ranges::all_of(words_,
                               [&](const auto& word) { return text.find(word) != std::string::npos; });
  }

  const Query& query_;
  collection::Excludes excludes_;
  std::string folder_;
  std::vector<std::string> words_;
  std::vector<collection::Label> labels_;
};

}  // namespace

struct Collection::Parts {
  Parts(Settings given, const std::vector<Model>& own_models)
      : settings(std::move(given)), answerer(all_models(own_models), settings), library(settings) {}

  /// Reads what has been said since, and learns again if that or the library has changed.
  void catch_up() {
    answerer.catch_up();
    const auto& word = *answerer.word();
    if (!word.genres().empty()) answerer.guesser()->learn(word);
  }

  std::vector<Track> tracks(std::span<const TrackId> ids) {
    std::vector<Analysed> found;
    for (const auto id : ids) {
      if (auto analysed = library.track(id, answerer.sets())) found.push_back(std::move(*analysed));
    }
    answerer.answer(found);
    std::vector<Track> tracks;
    for (auto& analysed : found) tracks.push_back(std::move(analysed.track));
    return tracks;
  }

  Settings settings;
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
  auto& [settings, answerer, library] = *parts_;
  collection::scan(library::walk(paths, settings), library, answerer, settings, take);
}

std::optional<Track> Collection::find(TrackId id) {
  parts_->catch_up();
  auto tracks = parts_->tracks({&id, 1});
  if (tracks.empty()) return {};
  return std::move(tracks[0]);
}

Page Collection::query(const Query& query) {
  parts_->catch_up();
  const Matcher matcher(query, models(), parts_->settings);
  std::vector<std::tuple<std::string, double, TrackId>> matches;
  const auto consider = [&](Analysed& analysed) {
    auto& track = analysed.track;
    if (matcher.matches(track)) matches.emplace_back(std::move(track.path), track.start, track.id);
  };
  if (matcher.needs_answers()) {
    collection::read(parts_->library, parts_->answerer, parts_->settings, consider);
  } else {
    parts_->library.for_each({}, consider);
  }

  std::ranges::sort(matches);
  std::vector<TrackId> ids;
  for (auto i = query.offset; i < matches.size() && ids.size() < query.limit; ++i) {
    ids.push_back(std::get<TrackId>(matches[i]));
  }
  return {.tracks = parts_->tracks(ids), .total = matches.size()};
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
