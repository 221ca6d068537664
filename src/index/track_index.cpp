#include "earmark/track_index.hpp"

#include <algorithm>
#include <mutex>

#include "earmark/word.hpp"
#include "index/reader.hpp"
#include "index/sounds.hpp"
#include "index/table.hpp"

namespace earmark {
namespace {

constexpr std::chrono::minutes snapshot_interval{1};  // at the least

/// A mutex that a thread cannot take again at once while another waits for it. With a plain one, the thread
/// that updates would keep the others out until it had finished.
class FairMutex {
 public:
  void lock() {
    const std::lock_guard next_in_line(line_);
    mutex_.lock();
  }
  void unlock() { mutex_.unlock(); }

 private:
  std::mutex line_;
  std::mutex mutex_;
};

std::vector<TrackId> ids_of(const index::Rows& rows) {
  std::vector<TrackId> ids;
  for (const auto* row : rows) ids.push_back(row->summary.track.id);
  return ids;
}

std::vector<Guess> likeliest(const Prediction& prediction, const Model& model, std::size_t count) {
  std::vector<Guess> guesses;
  for (std::size_t i = 0; i < prediction.scores.size(); ++i) {
    guesses.push_back({.label = model.labels()[i], .confidence = prediction.scores[i]});
  }
  std::ranges::stable_sort(guesses, std::greater(), &Guess::confidence);
  guesses.resize(std::min(count, guesses.size()));
  return guesses;
}

}  // namespace

/// `table_mutex` is always taken last, and never held while the library is read.
struct TrackIndex::Parts {
  Parts(Settings given, std::vector<Model> own_models)
      : settings(std::move(given)), reader(settings, std::move(own_models)), library(settings) {}

  /// Under `reader_mutex`.
  void apply(index::Changes changes) {
    const std::lock_guard lock(table_mutex);
    table.change(std::move(changes.rows), changes.gone);
    is_loading = !reader.has_loaded();
  }

  /// Under `reader_mutex`. Nothing unless a new one is worth saving.
  std::optional<index::Snapshot> due_snapshot() {
    const auto now = std::chrono::steady_clock::now();
    const bool is_large = reader.revisions().size() > index::small_library;
    if (!is_large || !reader.is_idle() || now < next_snapshot) return {};
    const std::lock_guard lock(table_mutex);
    if (std::exchange(version_of_snapshot, table.state().version) == table.state().version) return {};
    next_snapshot = now + snapshot_interval;
    return index::Snapshot(table.select({}, {}), reader.revisions());
  }

  /// Under `library_mutex`. It is kept until other tracks are in the table.
  const index::Layout& current_layout() {
    std::unordered_map<TrackId, double> lengths;
    {
      const std::lock_guard lock(table_mutex);
      const auto rows = table.select({}, {.by = TrackOrder::By::added});
      if (ids_of(rows) == laid_out) return layout;
      for (const auto* row : rows) lengths.emplace(row->summary.track.id, row->summary.track.seconds);
    }
    layout = index::layout_of(library, lengths, settings);
    laid_out.clear();
    for (const auto& track : lengths) laid_out.push_back(track.first);
    std::ranges::sort(laid_out);
    return layout;
  }

  Settings settings;

  FairMutex reader_mutex;
  index::Reader reader;
  std::uint64_t version_of_snapshot = 0;
  std::chrono::steady_clock::time_point next_snapshot;

  std::mutex library_mutex;
  library::Library library;
  index::Layout layout;
  std::vector<TrackId> laid_out;

  FairMutex table_mutex;
  index::Table table;
  bool is_loading = true;
};

TrackIndex::TrackIndex(Settings settings, std::vector<Model> own_models)
    : parts_(std::make_unique<Parts>(std::move(settings), std::move(own_models))) {}

TrackIndex::~TrackIndex() = default;

bool TrackIndex::update() {
  std::unique_lock lock(parts_->reader_mutex);
  auto changes = parts_->reader.next();
  const bool has_any = changes.has_value();
  parts_->apply(std::move(changes).value_or(index::Changes()));
  auto snapshot = parts_->due_snapshot();
  lock.unlock();
  if (snapshot) snapshot->save(parts_->settings, parts_->reader.own_models());
  return has_any;
}

void TrackIndex::update(std::span<const TrackId> ids) {
  constexpr std::size_t part_size = 1000;  // tracks, so that the new rows never take much memory
  const std::lock_guard lock(parts_->reader_mutex);
  for (std::size_t first = 0; first < ids.size(); first += part_size) {
    parts_->apply(parts_->reader.read(ids.subspan(first, std::min(part_size, ids.size() - first))));
  }
}

IndexState TrackIndex::state() const {
  const std::lock_guard lock(parts_->table_mutex);
  auto state = parts_->table.state();
  state.is_loading = parts_->is_loading;
  return state;
}

Facets TrackIndex::facets() const {
  const std::lock_guard lock(parts_->table_mutex);
  return parts_->table.facets();
}

std::vector<TrackId> TrackIndex::tracks(const TrackFilter& filter, TrackOrder order) const {
  const std::lock_guard lock(parts_->table_mutex);
  return ids_of(parts_->table.select(filter, order));
}

std::vector<TrackId> TrackIndex::albums(const TrackFilter& filter, TrackOrder order) const {
  const std::lock_guard lock(parts_->table_mutex);
  std::unordered_set<TrackId> seen;
  std::vector<TrackId> albums;
  for (const auto* row : parts_->table.select(filter, order)) {
    if (seen.insert(row->summary.album).second) albums.push_back(row->summary.album);
  }
  return albums;
}

std::vector<TrackId> TrackIndex::unreadable() const {
  const std::lock_guard lock(parts_->table_mutex);
  return ids_of(parts_->table.unreadable());
}

std::optional<Summary> TrackIndex::find(TrackId id) const {
  const std::lock_guard lock(parts_->table_mutex);
  const auto* row = parts_->table.find(id);
  if (row == nullptr) return {};
  return row->summary;
}

std::optional<AlbumSummary> TrackIndex::album_of(TrackId id) const {
  const std::lock_guard lock(parts_->table_mutex);
  return parts_->table.album_of(id);
}

std::vector<Track> TrackIndex::answered(std::span<const TrackId> ids) {
  const std::lock_guard lock(parts_->reader_mutex);
  std::vector<Track> tracks;
  for (auto& analysed : parts_->reader.answered(ids)) tracks.push_back(std::move(analysed.track));
  return tracks;
}

std::map<std::string, std::vector<Guess>> TrackIndex::scores(TrackId id, std::size_t count) {
  const std::lock_guard lock(parts_->reader_mutex);
  std::map<std::string, std::vector<Guess>> scores;
  const auto found = parts_->reader.answered({&id, 1});
  if (found.empty() || !found[0].track.music) return scores;
  const auto& track = found[0].track;
  const auto* genre = genre_of(track);
  for (const auto& model : parts_->reader.models()) {
    const auto* prediction = track.predictions.find(model.name());
    if (prediction == nullptr || prediction->scores.empty()) continue;
    if (prediction == genre) {
      scores["genre"] = likeliest(*prediction, model, count);
    } else if (model.name() != "genre") {
      scores[model.name()] = likeliest(*prediction, model, count);
    }
  }
  return scores;
}

std::vector<std::pair<TrackId, float>> TrackIndex::neighbours(TrackId id, std::size_t count) {
  const auto summary = find(id);
  if (!summary || summary->is_midi) return {};
  const std::lock_guard lock(parts_->library_mutex);
  return index::neighbours_of(summary->track, count, parts_->library, parts_->settings);
}

std::vector<MapPoint> TrackIndex::map() {
  const std::lock_guard library_lock(parts_->library_mutex);
  auto points = parts_->current_layout().points;
  const std::lock_guard table_lock(parts_->table_mutex);
  for (auto& point : points) {
    const auto* row = parts_->table.find(point.id);
    if (row != nullptr && !row->summary.genres.empty()) point.genre = row->summary.genres[0];
  }
  return points;
}

std::vector<std::vector<TrackId>> TrackIndex::duplicates() {
  const std::lock_guard lock(parts_->library_mutex);
  auto sets = parts_->current_layout().duplicates;
  const auto has_gone = [&](TrackId id) {
    const auto summary = find(id);
    return !summary || !collection::is_there(summary->track.path);
  };
  for (auto& set : sets) std::erase_if(set, has_gone);
  std::erase_if(sets, [](const auto& set) { return set.size() < 2; });
  return sets;
}

std::string advice_on(const Track& track) {
  if (track.status == Status::silent) return "If it should have sound, rip or download it again.";
  if (track.status == Status::too_short) return "If it should be longer, copy or download it again.";
  if (track.id == 0) return "Check that its drive is plugged in, and that you may read it.";
  return "Try it in another player. If that fails too, restore it from a backup, or rip or download it "
         "again.";
}

}  // namespace earmark
