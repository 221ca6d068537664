#include "yours/learner.hpp"

#include <algorithm>

#include "base/chunks.hpp"
#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "learn/learners.hpp"
#include "model/definition.hpp"
#include "yours/approximation.hpp"
#include "yours/cache.hpp"

namespace earmark::yours {
namespace {

constexpr std::size_t sample_size = 500;  // tracks, for the embedding

// Up to `most_alone` examples are fitted afresh after each answer. With more, most of them go into a base
// fit, and only up to `most_recent` others are fitted afresh.
constexpr std::size_t most_alone = 1000;
constexpr std::size_t most_recent = 400;

constexpr std::size_t most_waiting = 2000;       // new examples, beyond which the base is fitted again
constexpr std::size_t tags_for_each_stale = 50;  // so 2% of the base's tags may have changed
constexpr std::size_t batch_size = 4000;         // examples of a base fit that are in memory at once

// The noise variance of a correction. It is larger beside a base fit, so that one answer cannot undo a
// thousand.
constexpr float noise_alone = 0.15f;
constexpr float noise_beside_base = 0.5f;

// See noise_among. With this exponent, a tenth of examples under the person's own labels halve the added
// noise.
constexpr float weight_of_prior = 20;  // in examples
constexpr float own_label_exponent = 8;

// The prior is calibrated already, at a sharpness of 1. The regression's scores usually need this one.
constexpr float learnt_sharpness = 1.6f;
constexpr float examples_to_learn = 10;  // at which the expected sharpness is half way between the two

SharpnessPrior usual_sharpness(const TrainingSet& data) {
  if (data.priors.isZero()) return {.median = learnt_sharpness};
  const auto count = static_cast<float>(data.priors.rows());
  return {.median = std::lerp(1.f, learnt_sharpness, count / (count + examples_to_learn))};
}

/// The noise variance of a correction. A few answers are weak evidence beside the genre model, so they get
/// more noise, but only as far as that model knows their labels.
float noise_among(const std::vector<Example>& examples, const Prior& prior) {
  if (examples.empty()) return noise_alone;
  const Vector shares = prior.shares.colwise().sum();
  const auto is_known = [&](const Example& example) {
    return std::ranges::all_of(example.evidence->is, [&](int label) { return shares[label] > 0; });
  };
  const auto count = static_cast<float>(examples.size());
  const float known = static_cast<float>(std::ranges::count_if(examples, is_known)) / count;
  return noise_alone + std::pow(known, own_label_exponent) * weight_of_prior / count;
}

/// A hash for each example, which changes with what was said. Only its low bits do, so that the hashes keep
/// the order of the recordings, in which they are quick to look up.
std::vector<Hash> keys_of(const std::vector<Example>& examples, const word::Labels& labels) {
  std::vector<Hash> label_keys;
  for (const auto& label : labels) label_keys.push_back(static_cast<std::uint32_t>(hashed(label)));
  std::vector<Hash> keys;
  for (const auto& example : examples) {
    auto key = static_cast<Hash>(example.track->recording);
    for (const int label : example.evidence->is) key += label_keys[label];
    keys.push_back(key);
  }
  return keys;
}

/// The examples that the base fit lacks. Empty if it is so far out of date that it must be made again.
std::optional<std::vector<Example>> missing_from(const BaseFit& base, const std::vector<Example>& examples,
                                                 const std::vector<Hash>& keys) {
  std::vector<Example> missing;
  std::size_t tags = 0;
  std::size_t corrections = 0;
  std::size_t waiting = 0;
  std::unordered_set<Hash> albums;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    const auto& example = examples[i];
    const auto& held = example.is_tag() ? base.tags : base.corrections;
    if (example.names_genre() && std::ranges::binary_search(held, keys[i])) {
      ++(example.is_tag() ? tags : corrections);
      continue;
    }
    missing.push_back(example);
    if (!example.names_genre()) continue;
    ++waiting;
    albums.insert(example.track->album_or_self());
  }
  // The base must not go on teaching what the person has taken back.
  const bool has_lost =
      corrections < base.corrections.size() || tags + tags / tags_for_each_stale < base.tags.size();
  if (has_lost || waiting > most_waiting || albums.size() > most_recent) return {};
  return missing;
}

struct Split {
  std::vector<Example> taken;
  std::vector<Example> left;
};

/// A base fit takes the tags. It leaves the corrections while they are few, so that changing one is quick.
Split split_for_base(const std::vector<Example>& examples) {
  const auto corrections = std::ranges::count(examples, false, &Example::is_tag);
  const bool takes_corrections = std::cmp_greater(corrections, most_recent);
  Split split;
  for (const auto& example : examples) {
    if (example.is_tag() || (takes_corrections && example.names_genre())) {
      split.taken.push_back(example);
    } else {
      split.left.push_back(example);
    }
  }
  return split;
}

}  // namespace

float sure_threshold() { return Model::built_in("genre").definition().threshold; }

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
  prior_ = Prior::of(labels_, store.list(), genre());
  votes_ = Votes(examples_);
  if (examples_.size() > most_alone && !labels_.empty()) {
    fit_recent(thinned(update_base(), most_recent));
  } else {
    base_.reset();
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

/// Finds a base fit that is recent enough, or makes one. It gives the examples that the fit lacks.
std::vector<Example> Learner::update_base() {
  const Cache cache(settings_, "yours", genre(), store_->list());
  const auto keys = keys_of(examples_, labels_);
  std::optional<std::vector<Example>> missing;
  if (base_ && base_key_ == cache.key()) missing = missing_from(*base_, examples_, keys);
  if (!missing) {  // another program may have fitted it
    base_ = cache.load<BaseFit>();
    if (base_) missing = missing_from(*base_, examples_, keys);
  }
  if (!missing || !base_) {
    auto split = split_for_base(examples_);
    const auto progress = [] { return Progress{.task = "Learning your genres"}; };
    BaseFit base;
    run_in_parallel(settings_, progress, [&] { base = fit_base(split.taken); });
    cache.save(base);
    base_ = std::move(base);
    missing = std::move(split.left);
  }
  base_key_ = cache.key();
  embedding_ = base_->embedding;
  base_places_.clear();
  for (const auto& label : base_->labels) {
    const auto found = std::ranges::find(labels_, label);
    auto& place = base_places_.emplace_back();
    if (found != labels_.end()) place = found - labels_.begin();
  }
  return *missing;
}

BaseFit Learner::fit_base(const std::vector<Example>& examples) {
  BaseFit base{.labels = labels_, .embedding = own_embedding(), .prior = prior_};
  const auto keys = keys_of(examples, labels_);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    auto& held = examples[i].is_tag() ? base.tags : base.corrections;
    held.push_back(keys[i]);
  }
  std::ranges::sort(base.tags);
  std::ranges::sort(base.corrections);

  // Beyond the rows that can be fitted exactly, only a sample of that many is held out.
  std::vector<Example> tested;
  for (const Index i : Random(0).sample(first_indices(std::ssize(examples)), learn::most_kernel_rows)) {
    tested.push_back(examples[i]);
  }
  const bool is_exact = tested.size() == examples.size();
  tested = by_artist(tested);
  const auto data = read_training_set(tested, base.embedding);
  Fit fit;
  if (is_exact || tested.empty()) {
    fit = fit_exactly(data);
  } else {
    Approximation approximation(data);
    auto in_order = examples;  // as the library holds them, which is quicker to read
    std::ranges::sort(in_order, {}, [](const Example& example) { return example.track->id; });
    for (const auto part : chunks_of(std::span(in_order), batch_size)) {
      std::vector<Example> batch(part.begin(), part.end());
      approximation.add(read_training_set(batch, base.embedding));
    }
    fit = approximation.fit(data);
  }
  calibrate(fit, tested, data, usual_sharpness(data));
  base.counts = held_out_counts(fit, tested);
  if (!is_exact && base.counts.examples > 0) {
    base.counts.right = base.counts.right * examples.size() / base.counts.examples;
    base.counts.examples = examples.size();
  }
  base.regression = std::move(fit.regression);
  return base;
}

/// For a base fit. It takes out the examples that have no features.
TrainingSet Learner::read_training_set(std::vector<Example>& examples, const Embedding& embedding) {
  auto sounds = reader().read(ids_of(examples));
  drop_unheard(examples, sounds);
  Matrix priors = prior_.apply(sounds.rows);
  return training_set_of(examples, embedding.apply(std::move(sounds.rows)), std::move(priors), noise_alone);
}

void Learner::fit_recent(const std::vector<Example>& examples) {
  auto used = by_artist(examples);
  auto sounds = reader().read_and_keep(ids_of(used));
  drop_unheard(used, sounds);
  Matrix points = embedding_.apply(sounds.rows);
  Matrix priors = priors_of(sounds.rows, points);
  noise_ = base_ ? noise_beside_base : noise_among(used, prior_);
  const auto data = training_set_of(used, std::move(points), std::move(priors), noise_);
  fit_ = fit_exactly(data);
  calibrate(fit_, used, data, base_ ? SharpnessPrior() : usual_sharpness(data));
  counts_ = held_out_counts(fit_, used);
}

Matrix Learner::priors_of(const Matrix& sounds, const Matrix& points) const {
  if (!base_) return prior_.apply(sounds);
  const Matrix known =
      base_->regression.probabilities(points, base_->prior.apply(sounds), base_->prior.trust);
  Matrix priors = Matrix::Zero(sounds.rows(), std::ssize(labels_));
  for (Index row = 0; row < known.rows(); ++row) {
    for (Index i = 0; i < known.cols(); ++i) {
      if (const auto place = base_places_[i]) priors(row, *place) = known(row, i);
    }
  }
  return priors;
}

HeldOutCounts Learner::counts() const {
  if (!base_) return counts_;
  return {.examples = counts_.examples + base_->counts.examples,
          .right = counts_.right + base_->counts.right,
          .groups = counts_.groups + base_->counts.groups};
}

Learner::Opinion Learner::opinion_of(const Matrix& sounds) const {
  Opinion opinion{.points = embedding_.apply(sounds)};
  opinion.similarities = kernel(opinion.points, fit_.regression.support);
  opinion.probabilities = fit_.regression.probabilities(
      opinion.points, opinion.similarities, priors_of(sounds, opinion.points), base_ ? 1 : prior_.trust);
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
  const model::Definition rule{.labels = labels_, .threshold = sure_threshold()};
  std::vector<Prediction> guesses;
  for (Index i = 0; i < probabilities.rows(); ++i) {
    votes_.apply(roster_.names_of(tracks[i]->track), probabilities.row(i));
    guesses.push_back(model::decide(rule, probabilities.row(i), sounds.is_music(i)));
  }
  return guesses;
}

}  // namespace earmark::yours
