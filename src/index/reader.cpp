#include "index/reader.hpp"

#include <algorithm>

#include "collection/label.hpp"
#include "earmark/scan.hpp"

namespace earmark::index {
namespace {

constexpr std::size_t step_size = 240;  // tracks: enough to predict as a matrix, and soon done
constexpr std::chrono::seconds quiet_time{3};

}  // namespace

Reader::Reader(const Settings& settings, std::vector<Model> own_models)
    : settings_(settings), own_models_(std::move(own_models)), excludes_(settings), library_(settings) {}

const collection::Answerer& Reader::answerer() {
  if (!answerer_) answerer_.emplace(audio_models(own_models_), settings_);
  if (answerer_->catch_up()) left_in_circle_ = revisions_.size();
  return *answerer_;
}

std::optional<Changes> Reader::next() {
  if (!library_revision_) return read_names();
  answerer();
  learn_once_library_is_quiet();
  const auto gone = changed_.empty() ? look_for_changes() : std::vector<TrackId>();

  std::vector<TrackId> ids;
  for (; !changed_.empty() && ids.size() < step_size; changed_.pop_front()) ids.push_back(changed_.front());
  if (revisions_.empty()) left_in_circle_ = 0;
  for (; ids.size() < step_size && left_in_circle_ > 0; --left_in_circle_) {
    next_in_circle_ = (next_in_circle_ + 1) % revisions_.size();
    ids.push_back(revisions_[next_in_circle_].first);
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  auto changes = read(ids);
  changes.gone.insert(changes.gone.end(), gone.begin(), gone.end());
  if (changed_.empty()) has_loaded_ = true;
  if (ids.empty() && gone.empty()) return {};
  return changes;
}

/// Queues the tracks that are new or have changed, and gives those that have gone.
std::vector<TrackId> Reader::look_for_changes() {
  const auto revision = library_.outside_revision();
  if (revision == library_revision_) return {};
  auto now = library_.revisions();
  library_revision_ = revision;

  Revisions fresh;
  std::ranges::set_difference(now, revisions_, std::back_inserter(fresh));
  for (const auto& track : fresh) changed_.push_back(track.first);

  constexpr auto id = &Revisions::value_type::first;
  Revisions missing;
  std::ranges::set_difference(revisions_, now, std::back_inserter(missing), {}, id, id);
  std::vector<TrackId> gone;
  for (const auto& track : missing) gone.push_back(track.first);

  const bool is_news = answerer_ && (!fresh.empty() || !gone.empty());
  if (is_news) next_learning_ = std::chrono::steady_clock::now() + quiet_time;
  revisions_ = std::move(now);
  if (left_in_circle_ > 0 && !gone.empty()) left_in_circle_ = revisions_.size();  // their places have moved
  return gone;
}

/// New tracks may be the very ones that the person's word is about, as when a library is filled anew.
void Reader::learn_once_library_is_quiet() {
  if (!next_learning_ || std::chrono::steady_clock::now() < *next_learning_) return;
  next_learning_.reset();
  const auto& current = answerer();
  if (current.word() == nullptr || current.word()->genres().empty()) return;
  current.guesser()->learn(*current.word());
  left_in_circle_ = revisions_.size();
}

Changes Reader::read_names() {
  look_for_changes();
  Changes changes;
  changes.rows.reserve(revisions_.size());
  library_.for_each({}, [&](library::Analysed& analysed) { add_row(analysed, changes); });
  return changes;
}

std::vector<library::Analysed> Reader::answered(std::span<const TrackId> ids) {
  const auto& current = answerer();
  std::vector<library::Analysed> found;
  for (const auto id : ids) {
    if (auto analysed = library_.track(id, current.sets())) found.push_back(std::move(*analysed));
  }
  current.answer(found);
  return found;
}

Changes Reader::read(std::span<const TrackId> ids) {
  Changes changes;
  for (auto& analysed : answered(ids)) add_row(analysed, changes);
  return changes;
}

void Reader::add_row(library::Analysed& analysed, Changes& changes) const {
  if (excludes_.match(analysed.track.path)) return changes.gone.push_back(analysed.track.id);
  auto styles = collection::fitting_labels(models(), "style", analysed.track.predictions);
  changes.rows.emplace_back(std::move(analysed.track), analysed.medium == features::Medium::midi);
  changes.rows.back().summary.filter_styles = std::move(styles);
}

}  // namespace earmark::index
