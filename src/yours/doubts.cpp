#include "yours/doubts.hpp"

#include <algorithm>

#include "base/chunks.hpp"
#include "base/parallel.hpp"
#include "model/definition.hpp"
#include "tagfile/fields.hpp"
#include "yours/approximation.hpp"
#include "yours/cache.hpp"
#include "yours/lots.hpp"

namespace earmark::yours {
namespace {

constexpr std::size_t most_heard = 8;        // tracks of a lot, whose mean stands for it
constexpr std::size_t batch_size = 500;      // lots that are read at once
constexpr std::size_t most_uncached = 2000;  // tagged tracks
constexpr Index most_exact = 1200;           // lots, beyond which the fit is approximate
constexpr float noise_of_tag = 0.25f;        // a variance; a lot of n tracks has 1/n as much again

constexpr float error_rates[] = {0.03f, 0.05f, 0.08f, 0.12f, 0.2f};
constexpr SharpnessPrior usual_sharpness = {.median = 2, .spread = 0.4f};
constexpr float artist_consistency = 0.4f;  // low, since one mistake often covers several albums

// How many other artists must have a label for it to be judged, unless the built-in model knows it, and how
// many for it to be told from the rest of its family.
constexpr float fewest_artists = 3;
constexpr float enough_artists = 8;
constexpr float fair_family_score = 0.1f;  // from which a lot may well be of that family

// Lots are listed while their tags are this likely to be wrong on average, and each is at least this likely.
constexpr float least_mean_probability = 0.6f;
constexpr float least_probability = 0.2f;

// Below this, a lot is like none of the person's genres, and gets a built-in one.
constexpr float faintest_guess = 0.1f;

struct Verdict {
  Hash lot = 0;
  std::string label;  ///< that it sounds like
  float confidence = 0;
  float probability = 0;  ///< that the tag is wrong

  void fields(auto&& field) {
    field(lot);
    field(label);
    field(confidence);
    field(probability);
  }
};

/// The mean sound of each lot. It takes out those with no music.
Matrix hear(std::vector<Lot>& lots, SoundReader& reader) {
  const auto heard_of = [](const Lot& lot) {
    return std::span(lot.ids).first(std::min(lot.ids.size(), most_heard));
  };
  Matrix means(std::ssize(lots), reader.columns());
  std::vector<Lot> kept;
  for (const auto batch : chunks_of(std::span(lots), batch_size)) {
    std::vector<TrackId> ids;
    for (const auto& lot : batch) std::ranges::copy(heard_of(lot), std::back_inserter(ids));
    const auto sounds = reader.read(ids);
    Index row = 0;
    for (auto& lot : batch) {
      Indices music;
      for (const Index end = row + std::ssize(heard_of(lot)); row < end; ++row) {
        if (sounds.is_music(row)) music.push_back(row);
      }
      if (music.empty()) continue;
      means.row(std::ssize(kept)) = sounds.rows(music, Eigen::all).colwise().mean();
      kept.push_back(std::move(lot));
    }
  }
  lots = std::move(kept);
  means.conservativeResize(std::ssize(lots), Eigen::NoChange);
  return means;
}

TrainingSet training_set_of(const std::vector<Lot>& lots, Matrix points, Matrix priors) {
  TrainingSet data{.points = std::move(points), .priors = std::move(priors), .noise = Vector(lots.size())};
  data.targets = Matrix::Zero(data.priors.rows(), data.priors.cols());
  for (Index i = 0; i < std::ssize(lots); ++i) {
    const auto& lot = lots[i];
    for (const int label : lot.labels) data.targets(i, label) = 1.f / static_cast<float>(lot.labels.size());
    data.noise[i] = noise_of_tag + noise_of_tag / static_cast<float>(lot.ids.size());
    data.groups.push_back(lot.group);
  }
  return data;
}

/// Sorts them, and keeps as many as have a high enough mean probability.
void keep_surest(std::vector<Verdict>& verdicts) {
  std::ranges::stable_sort(verdicts, std::greater(), &Verdict::probability);
  float surplus = 0;
  std::size_t count = 0;
  for (; count < verdicts.size(); ++count) {
    surplus += verdicts[count].probability - least_mean_probability;
    if (surplus < 0) break;
  }
  verdicts.resize(count);
}

/// Weighs the tags by Bayes' rule: a tag is either right, or drawn at random from those of the collection.
class Judge {
 public:
  Judge(Lots all, Learner& learner)
      : all_(std::move(all)),
        model_(learner.genre()),
        prior_(Prior::by_last_word(all_.labels, learner.store().list(), model_)),
        has_list_(!learner.store().list().empty()) {
    Matrix sounds = hear(all_.lots, learner.reader());
    genres_ = genre_scores(sounds);
    Matrix priors = prior_.apply(sounds);
    const auto data =
        training_set_of(all_.lots, learner.own_embedding().apply(std::move(sounds)), std::move(priors));
    const auto fit = data.points.rows() <= most_exact ? fit_exactly(data) : fit_approximately(data);
    count_artists();
    Vector weights(all_.lots.size());
    for (Index i = 0; i < weights.size(); ++i) weights[i] = can_judge(all_.lots[i]) ? 1 : 0;
    const auto calibration = calibrate(fit.held_out, data.targets, weights, usual_sharpness, error_rates);
    probabilities_ = sharpened(fit.held_out, calibration.sharpness);
    error_rate_ = calibration.error_rate;
  }

  std::vector<Verdict> verdicts() const {
    std::vector<Verdict> verdicts;
    for (Index i = 0; i < probabilities_.rows(); ++i) {
      if (all_.lots[i].is_said || !can_judge(all_.lots[i]) || is_near_enough(i)) continue;
      if (auto verdict = verdict_on(i); verdict.probability >= least_probability)
        verdicts.push_back(std::move(verdict));
    }
    keep_surest(verdicts);
    return verdicts;
  }

 private:
  void count_artists() {
    other_artists_ =
        Vector::Constant(std::ssize(all_.labels), -1);  // so that a lot's own artist does not count
    shares_ = Vector::Ones(std::ssize(all_.labels));
    std::vector<Hash> last_group(all_.labels.size());
    for (const auto& lot : all_.lots) {
      for (const int label : lot.labels) {
        if (std::exchange(last_group[label], lot.group) != lot.group) ++other_artists_[label];
        ++shares_[label];
      }
    }
    // Additive smoothing, with room for the genres that a few albums do not show.
    shares_ /= shares_.sum() + static_cast<float>(genres_.cols());
  }

  bool is_built_in(int label) const { return prior_.shares.col(label).sum() > 0; }

  bool can_judge(const Lot& lot) const {
    return std::ranges::all_of(
        lot.labels, [&](int label) { return other_artists_[label] >= fewest_artists || is_built_in(label); });
  }

  /// Whether a label with few examples names a built-in family that the lot may well be of.
  bool is_near_enough(Index row) const {
    for (const int label : all_.lots[row].labels) {
      for (Index genre = 0; genre < genres_.cols() && other_artists_[label] < enough_artists; ++genre) {
        if (prior_.shares(genre, label) == 0) continue;
        float score = 0;
        for (const auto member : model_.family(family_of(model_.definition(), genre)))
          score += genres_(row, static_cast<Index>(member));
        if (score >= fair_family_score) return true;
      }
    }
    return false;
  }

  /// A lot's probability of each label, by its sound and by the tags of the artist's other lots.
  Vector probabilities_of(Index row) const {
    Tally others;
    const auto first = std::ranges::lower_bound(all_.lots, all_.lots[row].group, {}, &Lot::group);
    const auto end = std::ranges::upper_bound(all_.lots, all_.lots[row].group, {}, &Lot::group);
    for (const auto& other : std::span(first, end)) {
      if (&other == &all_.lots[row]) continue;
      for (const int label : other.labels) others.add(label, static_cast<float>(other.ids.size()));
    }
    Vector probabilities = probabilities_.row(row);
    if (others.count() > 0) others.apply(probabilities, artist_consistency);
    return probabilities;
  }

  Verdict verdict_on(Index row) const {
    const auto& lot = all_.lots[row];
    Vector probabilities = probabilities_of(row);
    const float of_tag = probabilities(lot.labels).sum();
    // "None of these" speaks against a tag only if the built-in model would have known that.
    const bool is_known = std::ranges::all_of(lot.labels, [&](int label) { return is_built_in(label); });
    const float of_none = is_known ? 1 - probabilities.sum() : 0;
    probabilities(lot.labels).setZero();
    const float wrong = error_rate_ * shares_(lot.labels).sum() * (probabilities.sum() + of_none);
    const float right = (1 - error_rate_) * of_tag;
    Verdict verdict{.lot = lot.key, .probability = wrong > 0 ? wrong / (wrong + right) : 0};

    Index best = 0;
    verdict.confidence = probabilities.maxCoeff(&best);
    verdict.label = all_.labels[best];
    if (verdict.confidence < faintest_guess || (of_none > verdict.confidence && !has_list_)) {
      verdict.confidence = genres_.row(row).maxCoeff(&best);
      verdict.label = model_.labels()[best];
    }
    return verdict;
  }

  Lots all_;
  Model model_;
  Prior prior_;
  bool has_list_;
  Matrix genres_;         ///< the built-in model's scores of each lot
  Matrix probabilities_;  ///< of the labels, with the lot's artist held out
  Vector other_artists_;  ///< for each label, how many other artists have it
  Vector shares_;         ///< of the lots that have each label
  float error_rate_ = 0;
};

}  // namespace

std::vector<Suspect> suspects(Learner& learner) {
  const auto all = lots_in(learner.roster(), learner.store());
  if (all.tagged == 0) return {};
  // The cache ignores corrections: among so many tags they teach little, and are not worth a new fit.
  const bool is_cached = all.tagged > most_uncached;
  const Cache cache(learner.settings(), "doubts", learner.genre(), learner.store().list(), all.tags);
  auto verdicts = is_cached ? cache.load<std::vector<Verdict>>() : std::nullopt;
  if (!verdicts) {
    std::vector<Verdict> found;
    const auto progress = [] { return Progress{.task = "Checking the tags"}; };
    run_in_parallel(learner.settings(), progress, [&] { found = Judge(all, learner).verdicts(); });
    if (is_cached) cache.save(found);
    verdicts = std::move(found);
  }

  std::unordered_map<Hash, const Lot*> by_key;
  for (const auto& lot : all.lots) by_key.emplace(lot.key, &lot);
  std::vector<Suspect> found;
  for (const auto& verdict : *verdicts) {
    if (!by_key.contains(verdict.lot)) continue;  // it has been corrected since
    const auto& lot = *by_key.at(verdict.lot);
    word::Labels labels;
    for (const int label : lot.labels) labels.push_back(all.labels[label]);
    found.push_back({.ids = lot.ids,
                     .tag = tagfile::joined(labels),
                     .guess = {.label = verdict.label, .confidence = verdict.confidence},
                     .probability = verdict.probability});
  }
  return found;
}

}  // namespace earmark::yours
