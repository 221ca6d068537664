#include "yours/questions.hpp"

#include <algorithm>

#include "base/indices.hpp"
#include "learn/solve.hpp"

namespace earmark::yours {
namespace {

/// How many tracks are considered for the questions.
struct Effort {
  std::size_t candidates;
  std::size_t tagged;    ///< of those, how many are kept for tracks that have a tag, which may be wrong
  std::size_t compared;  ///< of those, how many of the least sure go on to be compared with each other
};

constexpr Effort usual_effort = {.candidates = 1200, .tagged = 200, .compared = 700};
constexpr Effort effort_with_base = {.candidates = 500, .tagged = 80, .compared = 300};  // each costs more

Effort effort_of(const Learner& learner) { return learner.has_base() ? effort_with_base : usual_effort; }

// A track's uncertainty is multiplied by these.
constexpr float same_artist = 0.3f;    // once another question is about its artist
constexpr float asked_before = 0.01f;  // once something has been said of its album

// An uncertainty of 0 means that a track is not to be asked about, so every other keeps at least this.
constexpr float least_uncertainty = 1e-4f;
constexpr float least_discounted_uncertainty = 1e-8f;

// Questions are chosen as if answers had no more noise than this. Otherwise, while answers are few and noisy,
// the same kind of music would be asked about again and again.
constexpr float most_noise = 0.5f;

constexpr std::size_t most_guesses = 9;
constexpr float least_built_in_guess = 0.02f;
constexpr float fair_guess = 0.1f;  // from which the person's own label comes before any built-in one

/// For each track, 1 less the probability of its best label. It is 0 for what is not music.
Vector uncertainties_of(const Pool& pool, const Learner& learner) {
  std::unordered_set<Hash> corrected;
  for (const auto& example : learner.examples()) {
    if (!example.is_tag()) corrected.insert(example.track->album_or_self());
  }
  Vector uncertainties = Vector::Ones(std::ssize(pool.tracks));
  if (pool.probabilities.cols() > 0) uncertainties -= pool.probabilities.rowwise().maxCoeff().transpose();
  for (Index i = 0; i < uncertainties.size(); ++i) {
    uncertainties[i] = pool.sounds.is_music(i) ? std::max(uncertainties[i], least_uncertainty) : 0;
    if (corrected.contains(pool.tracks[i]->album_or_self())) uncertainties[i] *= asked_before;
  }
  return uncertainties;
}

/// The Gaussian process's covariance between some rows of the pool, given the examples.
Matrix posterior_covariance(const Pool& pool, const Indices& rows, const Learner& learner) {
  const auto& fit = learner.fit();
  const Matrix points = pool.opinion.points(rows, Eigen::all);
  Matrix covariance = kernel(points, points);
  if (fit.root.size() == 0) return covariance;
  Matrix root = fit.root;
  if (learner.noise() > most_noise) {
    Matrix among_examples = kernel(fit.regression.support, fit.regression.support);
    among_examples.diagonal().array() += most_noise;
    root = learn::inverse_root(std::move(among_examples));
  }
  const Matrix explained = product(Matrix(pool.opinion.similarities(rows, Eigen::all)), root);
  covariance -= row_products(explained, explained);
  return covariance;
}

/// The row whose answer would most lower the variance of all the rows, each weighed by its uncertainty.
Index greatest_gain(const Matrix& covariance, const Vector& uncertainties, float noise) {
  Index best = 0;
  float most = -1;
  for (Index i = 0; i < uncertainties.size(); ++i) {
    if (uncertainties[i] == 0) continue;
    const float gain =
        uncertainties[i] * covariance.row(i).cwiseAbs2().dot(uncertainties) / (covariance(i, i) + noise);
    if (gain <= most) continue;
    best = i;
    most = gain;
  }
  return best;
}

}  // namespace

Pool pool_of(Learner& learner, std::vector<const Roster::Entry*> tracks) {
  std::vector<TrackId> ids;
  for (const auto* track : tracks) ids.push_back(track->id);
  Pool pool{.tracks = std::move(tracks), .sounds = learner.reader().read_and_keep(ids)};
  pool.opinion = learner.opinion_of(pool.sounds.rows);
  pool.probabilities = pool.opinion.probabilities;
  for (Index i = 0; i < pool.probabilities.rows(); ++i) {
    learner.votes().apply(pool.tracks[i]->names, pool.probabilities.row(i));
  }
  return pool;
}

std::vector<const Roster::Entry*> candidates(const Learner& learner, std::size_t count,
                                             const std::function<bool(const Roster::Entry&)>& may_ask) {
  std::vector<const Roster::Entry*> chosen;
  std::unordered_set<Hash> albums;
  std::unordered_set<word::Recording> recordings;
  const auto add = [&](bool tagged, std::size_t most) {
    for (const auto& track : learner.roster().entries()) {
      if (chosen.size() >= most) return;
      if (albums.contains(track.album_or_self()) || recordings.contains(track.recording)) continue;
      const auto* evidence = learner.store().evidence_of(track.recording);
      if ((evidence != nullptr && !evidence->is.empty()) != tagged) continue;
      if (is_answered(track, learner.store()) || !may_ask(track)) continue;
      chosen.push_back(&track);
      albums.insert(track.album_or_self());
      recordings.insert(track.recording);
    }
  };
  const auto effort = effort_of(learner);
  const auto most = std::max(effort.candidates, 2 * count);
  add(false, most - effort.tagged);
  add(true, most);
  return chosen;
}

Indices most_useful(const Pool& pool, const Learner& learner, std::size_t count) {
  const Vector all_uncertainties = uncertainties_of(pool, learner);
  Indices rows = first_indices(all_uncertainties.size());
  std::erase_if(rows, [&](Index row) { return all_uncertainties[row] == 0; });
  std::ranges::stable_sort(rows, std::greater(), [&](Index row) { return all_uncertainties[row]; });
  rows.resize(std::min(rows.size(), std::max(effort_of(learner).compared, count)));
  if (rows.empty()) return {};

  Matrix covariance = posterior_covariance(pool, rows, learner);
  const float noise = std::min(learner.noise(), most_noise);
  Vector uncertainties = all_uncertainties(rows);
  Indices chosen;
  while (chosen.size() < std::min(count, rows.size())) {
    const Index best = greatest_gain(covariance, uncertainties, noise);
    chosen.push_back(rows[best]);

    // An answer lowers the variance by the same amount, whatever it is.
    const Vector column = covariance.row(best);
    for (Index i = 0; i < uncertainties.size(); ++i) {
      covariance.row(i) -= column[i] / (column[best] + noise) * column;
      const bool shares_artist = pool.tracks[rows[i]]->group() == pool.tracks[rows[best]]->group();
      if (shares_artist && uncertainties[i] > 0)
        uncertainties[i] = std::max(same_artist * uncertainties[i], least_discounted_uncertainty);
    }
    uncertainties[best] = 0;
  }
  return chosen;
}

std::vector<Guess> guesses_for(const Pool& pool, Index row, const Learner& learner) {
  const auto& store = learner.store();
  std::vector<Guess> guesses;
  const auto own = pool.probabilities.row(row);
  for (Index i = 0; i < own.size(); ++i)
    guesses.push_back({.label = store.genres()[i], .confidence = own[i]});
  if (store.list().empty()) {
    const auto& model = learner.genre();
    const auto scores = genre_scores(pool.sounds.rows);
    for (Index i = 0; i < scores.cols(); ++i) {
      const Guess guess{.label = model.labels()[i], .confidence = (1 - own.sum()) * scores(row, i)};
      if (guess.confidence >= least_built_in_guess && !word::has_label(store.genres(), guess.label))
        guesses.push_back(guess);
    }
  }
  std::ranges::stable_sort(guesses, std::greater(), &Guess::confidence);
  const auto is_own_and_fair = [&](const Guess& guess) {
    return guess.confidence >= fair_guess && std::ranges::count(store.genres(), guess.label) > 0;
  };
  std::stable_partition(guesses.begin(), guesses.end(), is_own_and_fair);
  guesses.resize(std::min(guesses.size(), most_guesses));
  return guesses;
}

}  // namespace earmark::yours
