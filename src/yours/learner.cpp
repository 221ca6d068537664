#include "yours/learner.hpp"

#include <algorithm>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "learn/learners.hpp"
#include "model/definition.hpp"
#include "yours/approximation.hpp"
#include "yours/cache.hpp"

namespace earmark::yours {
namespace {

constexpr std::size_t sample_size = 500;         // tracks, for the embedding
constexpr std::size_t most_alone = 1000;         // examples that are fitted at each answer, with no bulk
constexpr std::size_t most_recent = 400;         // and beside a bulk
constexpr std::size_t most_waiting = 2000;       // examples that the bulk may lack, if they are on few albums
constexpr std::size_t batch_size = 4000;         // examples of a bulk that are in memory at once
constexpr std::size_t tags_for_each_stale = 50;  // so 2% of the bulk's tags may have changed

constexpr float noise_alone = 0.15f;
constexpr float noise_beside_bulk = 0.5f;  // where one answer must not undo a thousand

constexpr float weight_of_start = 20;    // it adds this, over the number of examples, to their noise
constexpr float own_label_exponent = 8;  // so that a tenth of examples with other labels halves that

constexpr float learnt_sharpness = 1.6f;  // what is usual; a starting guess is calibrated as it is, at 1
constexpr float examples_to_learn = 10;   // at which the usual sharpness is half way between the two

Belief usual_sharpness(const Lessons& lessons) {
  if (lessons.starts.isZero()) return {.sharpness = learnt_sharpness};
  const auto count = static_cast<float>(lessons.starts.rows());
  return {.sharpness = std::lerp(1.f, learnt_sharpness, count / (count + examples_to_learn))};
}

/// A few answers are weak evidence beside the genre model, if it knows their labels. Other labels have only
/// them.
float noise_among(const std::vector<Example>& examples, const Start& start) {
  if (examples.empty()) return noise_alone;
  const Vector shares = start.shares.colwise().sum();
  const auto is_known = [&](const Example& example) {
    return std::ranges::all_of(example.evidence->is, [&](int label) { return shares[label] > 0; });
  };
  const auto count = static_cast<float>(examples.size());
  const float known = static_cast<float>(std::ranges::count_if(examples, is_known)) / count;
  return noise_alone + std::pow(known, own_label_exponent) * weight_of_start / count;
}

/// A hash for each example, which changes with what was said. Only its low bits do, so that the hashes keep
/// the order of the recordings, in which they are quick to look up.
std::vector<Key> keys_of(const std::vector<Example>& examples, const word::Labels& labels) {
  std::vector<Key> label_keys;
  for (const auto& label : labels) label_keys.push_back(static_cast<std::uint32_t>(hashed(label)));
  std::vector<Key> keys;
  for (const auto& example : examples) {
    auto key = static_cast<Key>(example.track->recording);
    for (const int label : example.evidence->is) key += label_keys[label];
    keys.push_back(key);
  }
  return keys;
}

/// The examples that the bulk lacks. Null if it is too far out of date.
std::optional<std::vector<Example>> missing_from(const Bulk& bulk, const std::vector<Example>& examples,
                                                 const std::vector<Key>& keys) {
  std::vector<Example> missing;
  std::size_t tags = 0;
  std::size_t corrections = 0;
  std::size_t waiting = 0;
  std::unordered_set<Key> albums;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    const auto& example = examples[i];
    const auto& held = example.is_tag() ? bulk.tags : bulk.corrections;
    if (example.names_genre() && std::ranges::binary_search(held, keys[i])) {
      ++(example.is_tag() ? tags : corrections);
      continue;
    }
    missing.push_back(example);
    if (!example.names_genre()) continue;
    ++waiting;
    albums.insert(example.track->album_or_self());
  }
  // What was taken back must not linger.
  const bool has_lost =
      corrections < bulk.corrections.size() || tags + tags / tags_for_each_stale < bulk.tags.size();
  if (has_lost || waiting > most_waiting || albums.size() > most_recent) return {};
  return missing;
}

}  // namespace

void Learner::learn(const word::Store& store) {
  if (!source_) source_ = std::make_unique<Source>(settings_, genre_among(models_));
  store_ = &store;
  const auto library_revision = library().outside_revision();
  if (store_revision_ == store.revision() && library_revision_ == library_revision) return;
  store_revision_.reset();  // in case this throws
  if (library_revision_ != library_revision) {
    roster_ = Roster(library());
    reader().forget();
    own_embedding_.reset();
    library_revision_ = library_revision;
  }

  ++generation_;
  examples_ = examples_in(roster_, store);
  labels_ = store.genres();
  start_ = Start::of(labels_, store.list(), genre());
  votes_ = Votes(examples_);
  if (examples_.size() > most_alone && !labels_.empty()) {
    fit_recent(thinned(update_bulk(), most_recent));
  } else {
    bulk_.reset();
    embedding_ = own_embedding();
    fit_recent(thinned(examples_, most_alone));
  }
  store_revision_ = store.revision();
}

const Embedding& Learner::own_embedding() {
  if (own_embedding_) return *own_embedding_;
  std::vector<TrackId> sample;
  for (const auto& track : roster_.entries()) {
    if (sample.size() < sample_size && !track.is_copy) sample.push_back(track.id);
  }
  return own_embedding_.emplace(Embedding::fit(reader().read_and_keep(sample)));
}

/// Gives the examples that it lacks.
std::vector<Example> Learner::update_bulk() {
  const Cache cache(settings_, "yours", genre(), store_->list());
  const auto keys = keys_of(examples_, labels_);
  std::optional<std::vector<Example>> missing;
  if (bulk_ && bulk_key_ == cache.key()) missing = missing_from(*bulk_, examples_, keys);
  if (!missing) {  // another program may have fitted it
    bulk_ = cache.load<Bulk>();
    if (bulk_) missing = missing_from(*bulk_, examples_, keys);
  }
  if (!missing || !bulk_) {
    // While they are few, corrections stay out, so that changing one is quick.
    const auto is_correction = [](const Example& example) { return !example.is_tag(); };
    const bool takes_corrections =
        std::cmp_greater(std::ranges::count_if(examples_, is_correction), most_recent);
    std::vector<Example> taken;
    missing.emplace();
    for (const auto& example : examples_) {
      const bool is_taken = example.is_tag() || (takes_corrections && example.names_genre());
      (is_taken ? taken : *missing).push_back(example);
    }
    const auto progress = [] { return Progress{.task = "Learning your genres"}; };
    Bulk bulk;
    run_in_parallel(settings_, progress, [&] { bulk = fit_bulk(taken); });
    cache.save(bulk);
    bulk_ = std::move(bulk);
  }
  bulk_key_ = cache.key();
  embedding_ = bulk_->embedding;
  bulk_places_.clear();
  for (const auto& label : bulk_->labels) {
    const auto found = std::ranges::find(labels_, label);
    bulk_places_.push_back(found == labels_.end() ? -1 : found - labels_.begin());
  }
  return *missing;
}

Bulk Learner::fit_bulk(const std::vector<Example>& examples) {
  Bulk bulk{.labels = labels_, .embedding = own_embedding(), .start = start_};
  const auto keys = keys_of(examples, labels_);
  for (std::size_t i = 0; i < keys.size(); ++i)
    (examples[i].is_tag() ? bulk.tags : bulk.corrections).push_back(keys[i]);
  std::ranges::sort(bulk.tags);
  std::ranges::sort(bulk.corrections);

  // Beyond the rows that can be fitted exactly, only a sample of that many is held out.
  std::vector<Example> tested;
  for (const Index i : Random(0).sample(first_indices(std::ssize(examples)), learn::most_kernel_rows)) {
    tested.push_back(examples[i]);
  }
  const bool is_exact = tested.size() == examples.size();
  tested = by_artist(tested);
  const auto lessons = read_lessons(tested, bulk.embedding);
  Fit fit;
  if (is_exact || tested.empty()) {
    fit = fit_exactly(lessons);
  } else {
    Approximation approximation(lessons);
    auto in_order = examples;  // as the library holds them, which is quicker to read
    std::ranges::sort(in_order, {}, [](const Example& example) { return example.track->id; });
    for (std::size_t first = 0; first < in_order.size(); first += batch_size) {
      const auto part = std::span(in_order).subspan(first, std::min(batch_size, in_order.size() - first));
      std::vector<Example> batch(part.begin(), part.end());
      approximation.add(read_lessons(batch, bulk.embedding));
    }
    fit = approximation.fit(lessons);
  }
  calibrate(fit, tested, lessons, usual_sharpness(lessons));
  bulk.record = record_of(fit, tested);
  if (!is_exact && bulk.record.examples > 0) {
    bulk.record.right = bulk.record.right * examples.size() / bulk.record.examples;
    bulk.record.examples = examples.size();
  }
  bulk.regression = std::move(fit.regression);
  return bulk;
}

/// For a bulk. It takes out the examples that were not heard.
Lessons Learner::read_lessons(std::vector<Example>& examples, const Embedding& embedding) {
  auto sounds = reader().read(ids_of(examples));
  drop_unheard(examples, sounds);
  Matrix starts = start_.apply(sounds.rows);
  return lessons_of(examples, embedding.apply(std::move(sounds.rows)), std::move(starts), noise_alone);
}

void Learner::fit_recent(const std::vector<Example>& examples) {
  auto used = by_artist(examples);
  auto sounds = reader().read_and_keep(ids_of(used));
  drop_unheard(used, sounds);
  Matrix points = embedding_.apply(sounds.rows);
  Matrix starts = starts_of(sounds.rows, points);
  noise_ = bulk_ ? noise_beside_bulk : noise_among(used, start_);
  const auto lessons = lessons_of(used, std::move(points), std::move(starts), noise_);
  fit_ = fit_exactly(lessons);
  calibrate(fit_, used, lessons, bulk_ ? Belief() : usual_sharpness(lessons));
  record_ = record_of(fit_, used);
}

Matrix Learner::starts_of(const Matrix& sounds, const Matrix& points) const {
  if (!bulk_) return start_.apply(sounds);
  const Matrix known =
      bulk_->regression.probabilities(points, bulk_->start.apply(sounds), bulk_->start.trust);
  Matrix starts = Matrix::Zero(sounds.rows(), std::ssize(labels_));
  for (Index row = 0; row < known.rows(); ++row) {
    for (Index i = 0; i < known.cols(); ++i) {
      if (bulk_places_[i] >= 0) starts(row, bulk_places_[i]) = known(row, i);
    }
  }
  return starts;
}

Record Learner::record() const {
  if (!bulk_) return record_;
  return {.examples = record_.examples + bulk_->record.examples,
          .right = record_.right + bulk_->record.right,
          .groups = record_.groups + bulk_->record.groups};
}

Learner::Opinion Learner::opinion_of(const Matrix& sounds) const {
  Opinion opinion{.points = embedding_.apply(sounds)};
  opinion.similarities = kernel(opinion.points, fit_.regression.support);
  opinion.probabilities = fit_.regression.probabilities(
      opinion.points, opinion.similarities, starts_of(sounds, opinion.points), bulk_ ? 1 : start_.trust);
  return opinion;
}

std::vector<Prediction> Learner::guess(std::span<const library::Analysed* const> tracks) const {
  std::vector<std::span<const float>> features;
  for (const auto* analysed : tracks) {
    const auto& analysis = analysed->analyses[0];
    features.push_back(analysis ? std::span(analysis->dense) : std::span<const float>());
  }
  const auto sounds = sounds_of(features, genre());
  auto probabilities = opinion_of(sounds.rows).probabilities;
  const model::Definition rule{.labels = labels_,
                               .threshold = Model::built_in("genre").definition().threshold};
  std::vector<Prediction> guesses;
  for (Index i = 0; i < probabilities.rows(); ++i) {
    votes_.sway(roster_.names_of(tracks[i]->track), probabilities.row(i));
    guesses.push_back(model::decide(rule, probabilities.row(i), sounds.is_music[i]));
  }
  return guesses;
}

}  // namespace earmark::yours
