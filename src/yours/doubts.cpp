#include "yours/doubts.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "model/definition.hpp"
#include "tagfile/fields.hpp"
#include "yours/approximation.hpp"
#include "yours/cache.hpp"
#include "yours/lots.hpp"

namespace earmark::yours {
namespace {

constexpr std::size_t most_heard = 8;        // tracks of a lot
constexpr std::size_t batch_size = 500;      // lots that are heard at once
constexpr std::size_t most_uncached = 2000;  // tagged tracks
constexpr Index most_exact = 1200;           // lots
constexpr float noise_of_tag = 0.25f;        // a variance; that of a single track's sound adds as much again

constexpr float error_rates[] = {0.03f, 0.05f, 0.08f, 0.12f, 0.2f};
constexpr Belief usual_sharpness = {.sharpness = 2, .spread = 0.4f};
constexpr float artist_consistency = 0.4f;  // low, since one slip often covers several albums

constexpr float fewest_teachers = 3;  // other artists, for a label that the built-in model does not know
constexpr float enough_teachers = 8;  // to tell a genre from its near relations
constexpr float fair_family_score = 0.1f;

// The list goes on while it is this likely to be right on average, and its last entry this likely.
constexpr float least_mean_probability = 0.6f;
constexpr float least_probability = 0.2f;

struct Verdict {
  Key lot = 0;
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
  Matrix means(std::ssize(lots), reader.read({}).rows.cols());
  std::vector<Lot> kept;
  for (std::size_t first = 0; first < lots.size(); first += batch_size) {
    const auto batch = std::span(lots).subspan(first, std::min(batch_size, lots.size() - first));
    std::vector<TrackId> ids;
    for (const auto& lot : batch) std::ranges::copy(heard_of(lot), std::back_inserter(ids));
    const auto sounds = reader.read(ids);
    Index row = 0;
    for (auto& lot : batch) {
      Indices music;
      for (const Index end = row + std::ssize(heard_of(lot)); row < end; ++row) {
        if (sounds.is_music[row]) music.push_back(row);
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

Lessons lessons_of(const std::vector<Lot>& lots, Matrix points, Matrix starts) {
  Lessons lessons{.points = std::move(points), .starts = std::move(starts), .noise = Vector(lots.size())};
  lessons.targets = Matrix::Zero(lessons.starts.rows(), lessons.starts.cols());
  for (Index i = 0; i < std::ssize(lots); ++i) {
    const auto& lot = lots[i];
    for (const int label : lot.labels)
      lessons.targets(i, label) = 1.f / static_cast<float>(lot.labels.size());
    lessons.noise[i] = noise_of_tag + noise_of_tag / static_cast<float>(lot.ids.size());
    lessons.groups.push_back(lot.group);
  }
  return lessons;
}

/// Weighs the tags by Bayes' rule: a tag is either right, or drawn at random from those of the collection.
class Judge {
 public:
  Judge(Lots all, Learner& learner)
      : all_(std::move(all)),
        model_(learner.genre()),
        start_(Start::by_last_word(all_.labels, learner.store().list(), model_)),
        has_list_(!learner.store().list().empty()) {
    Matrix sounds = hear(all_.lots, learner.reader());
    genres_ = genre_scores(sounds);
    Matrix starts = start_.apply(sounds);
    const auto lessons =
        lessons_of(all_.lots, learner.own_embedding().apply(std::move(sounds)), std::move(starts));
    const auto fit = lessons.points.rows() <= most_exact ? fit_exactly(lessons) : fit_approximately(lessons);
    count_teachers();
    Vector weights(all_.lots.size());
    for (Index i = 0; i < weights.size(); ++i) weights[i] = can_judge(all_.lots[i]) ? 1 : 0;
    const auto calibration = calibrate(fit.held_out, lessons.targets, weights, usual_sharpness, error_rates);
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
    std::ranges::stable_sort(verdicts, std::greater(), &Verdict::probability);
    float surplus = 0;
    std::size_t count = 0;
    for (; count < verdicts.size(); ++count) {
      surplus += verdicts[count].probability - least_mean_probability;
      if (surplus < 0) break;
    }
    verdicts.resize(count);
    return verdicts;
  }

 private:
  void count_teachers() {
    teachers_ = Vector::Constant(std::ssize(all_.labels), -1);  // the lot's own artist is none
    shares_ = Vector::Ones(std::ssize(all_.labels));
    std::vector<Key> last_group(all_.labels.size());
    for (const auto& lot : all_.lots) {
      for (const int label : lot.labels) {
        if (std::exchange(last_group[label], lot.group) != lot.group) ++teachers_[label];
        ++shares_[label];
      }
    }
    shares_ /= shares_.sum() + static_cast<float>(genres_.cols());  // a few albums do not show every genre
  }

  bool is_built_in(int label) const { return start_.shares.col(label).sum() > 0; }

  bool can_judge(const Lot& lot) const {
    return std::ranges::all_of(
        lot.labels, [&](int label) { return teachers_[label] >= fewest_teachers || is_built_in(label); });
  }

  /// Whether a label with few examples names a built-in family that the lot may well be of.
  bool is_near_enough(Index row) const {
    for (const int label : all_.lots[row].labels) {
      for (Index genre = 0; genre < genres_.cols() && teachers_[label] < enough_teachers; ++genre) {
        if (start_.shares(genre, label) == 0) continue;
        float score = 0;
        for (const auto member : model_.family(family_of(model_.definition(), genre)))
          score += genres_(row, static_cast<Index>(member));
        if (score >= fair_family_score) return true;
      }
    }
    return false;
  }

  /// By its sound, and by the tags of the artist's other lots.
  Vector probabilities_of(Index row) const {
    Tally others;
    const auto first = std::ranges::lower_bound(all_.lots, all_.lots[row].group, {}, &Lot::group);
    const auto end = std::ranges::upper_bound(all_.lots, all_.lots[row].group, {}, &Lot::group);
    for (const auto& other : std::span(first, end)) {
      if (&other == &all_.lots[row]) continue;
      for (const int label : other.labels) others.add(label, static_cast<float>(other.ids.size()));
    }
    Vector probabilities = probabilities_.row(row);
    if (others.count() > 0) others.sway(probabilities, artist_consistency);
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
    Verdict verdict{.lot = lot.key, .probability = wrong / (wrong + (1 - error_rate_) * of_tag + 1e-20f)};

    Index best = 0;
    verdict.confidence = probabilities.maxCoeff(&best);
    verdict.label = all_.labels[best];
    if (verdict.confidence == 0 || (of_none > verdict.confidence && !has_list_)) {
      verdict.confidence = genres_.row(row).maxCoeff(&best);
      verdict.label = model_.labels()[best];
    }
    return verdict;
  }

  Lots all_;
  Model model_;
  Start start_;
  bool has_list_;
  Matrix genres_;         ///< the built-in model's scores of each lot
  Matrix probabilities_;  ///< of the labels, with the lot's artist held out
  Vector teachers_;       ///< for each label, how many other artists have it
  Vector shares_;         ///< of the lots that have each label
  float error_rate_ = 0;
};

}  // namespace

std::vector<Suspect> suspects(Learner& learner) {
  const auto all = lots_in(learner.roster(), learner.store());
  if (all.tagged == 0) return {};
  // Among so many tags a few more corrections teach little, and are not worth the wait.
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

  std::unordered_map<Key, const Lot*> by_key;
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
