#include "index/reader.hpp"

#include <algorithm>

#include "base/chunks.hpp"
#include "base/parallel.hpp"
#include "collection/label.hpp"
#include "earmark/scan.hpp"

namespace earmark::index {
namespace {

constexpr std::size_t part_size = 240;  // tracks for one thread: enough to predict as a matrix, and soon done
constexpr int most_parts = 4;           // in a step, since one thread reads them all
constexpr std::chrono::seconds quiet_time{3};

/// In a larger library, answering all the tracks again waits this long, and leaves the cores to the next
/// question.
constexpr std::chrono::milliseconds pause_after_answer{500};

}  // namespace

Reader::Reader(const Settings& settings, std::vector<Model> own_models)
    : settings_(settings), own_models_(std::move(own_models)), excludes_(settings), library_(settings) {}

const collection::Answerer& Reader::answerer() {
  if (!answerer_) answerer_.emplace(audio_models(own_models_), settings_);
  if (answerer_->catch_up()) {
    left_in_circle_ = revisions_.size();
    if (left_in_circle_ > small_library)
      circle_resumes_ = std::chrono::steady_clock::now() + pause_after_answer;
  }
  return *answerer_;
}

std::optional<Changes> Reader::next() {
  if (!library_revision_) return read_names();
  answerer();
  learn_once_library_is_quiet();
  if (changed_.empty()) look_for_changes();

  const std::size_t step_size = part_size * std::min(job_count(settings_.jobs), most_parts);
  const auto from_queue = std::min(changed_.size(), step_size);
  const bool is_paused = std::chrono::steady_clock::now() < circle_resumes_;
  const auto from_circle =
      is_paused ? 0 : std::min({left_in_circle_, revisions_.size(), step_size - from_queue});
  std::vector<TrackId> ids(changed_.begin(), changed_.begin() + static_cast<std::ptrdiff_t>(from_queue));
  for (std::size_t i = 0; i < from_circle; ++i) {
    ids.push_back(revisions_[(next_in_circle_ + i) % revisions_.size()].first);
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());

  // They count as done only once they have been read, so a failure loses none.
  auto changes = rows_of(answered_by(*answerer_, ids));
  changed_.erase(changed_.begin(), changed_.begin() + static_cast<std::ptrdiff_t>(from_queue));
  next_in_circle_ += from_circle;
  left_in_circle_ = std::min(left_in_circle_, revisions_.size()) - from_circle;
  if (changed_.empty()) has_loaded_ = true;
  if (ids.empty() && gone_.empty()) return {};
  changes.gone.insert(changes.gone.end(), gone_.begin(), gone_.end());
  gone_.clear();
  return changes;
}

/// Queues the tracks that are new, or have changed or gone.
void Reader::look_for_changes() {
  const auto revision = library_.outside_revision();
  if (revision == library_revision_) return;
  auto now = library_.revisions();
  library_revision_ = revision;

  Revisions fresh;
  std::ranges::set_difference(now, revisions_, std::back_inserter(fresh));
  for (const auto& track : fresh) changed_.push_back(track.first);

  constexpr auto id = &Revisions::value_type::first;
  Revisions missing;
  std::ranges::set_difference(revisions_, now, std::back_inserter(missing), {}, id, id);
  for (const auto& track : missing) gone_.push_back(track.first);

  const bool is_news = answerer_ && (!fresh.empty() || !missing.empty());
  if (is_news) next_learning_ = std::chrono::steady_clock::now() + quiet_time;
  revisions_ = std::move(now);
  if (left_in_circle_ > 0 && !missing.empty())
    left_in_circle_ = revisions_.size();  // their places have moved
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
  if (revisions_.size() <= small_library) return changes;

  const auto answered = Snapshot(settings_, own_models_).hand_over(changes.rows, revisions_);
  std::erase_if(changed_, [&](TrackId id) { return answered.contains(id); });
  if (!answered.empty()) left_in_circle_ = revisions_.size();  // the corrections may have changed since
  has_loaded_ = changed_.empty();
  return changes;
}

std::vector<library::Analysed> Reader::answered(std::span<const TrackId> ids) {
  return answered_by(answerer(), ids);
}

Changes Reader::read(std::span<const TrackId> ids) { return rows_of(answered(ids)); }

std::vector<library::Analysed> Reader::answered_by(const collection::Answerer& current,
                                                   std::span<const TrackId> ids) {
  auto found = library_.tracks(ids, current.sets());
  if (found.size() <= part_size) {
    current.answer(found);
    return found;
  }
  const auto parts = chunks_of(std::span(found), part_size);
  parallel_with_progress(parts.size(), {}, settings_, [&](std::size_t i) { current.answer(parts[i]); });
  return found;
}

Changes Reader::rows_of(std::vector<library::Analysed> tracks) const {
  Changes changes;
  for (auto& analysed : tracks) add_row(analysed, changes);
  return changes;
}

void Reader::add_row(library::Analysed& analysed, Changes& changes) const {
  if (excludes_.match(analysed.track.path)) return changes.gone.push_back(analysed.track.id);
  std::vector<std::string> styles;
  if (answerer_) styles = collection::fitting_labels(models(), "style", analysed.track.predictions);
  changes.rows.emplace_back(std::move(analysed.track), analysed.medium == features::Medium::midi);
  changes.rows.back().summary.filter_styles = std::move(styles);
}

}  // namespace earmark::index
