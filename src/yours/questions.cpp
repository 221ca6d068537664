#include "yours/questions.hpp"

#include <algorithm>

#include "base/indices.hpp"
#include "learn/solve.hpp"

namespace earmark::yours {
namespace {

/// How many tracks are weighed.
struct Effort {
  std::size_t candidates;
  std::size_t tagged;    ///< places among those that are kept for tracks with a tag, which may be wrong
  std::size_t compared;  ///< the least sure of the candidates
};

constexpr Effort usual_effort = {.candidates = 1200, .tagged = 200, .compared = 700};
constexpr Effort effort_with_bulk = {.candidates = 500, .tagged = 80, .compared = 300};  // each costs more

Effort effort_of(const Learner& learner) { return learner.has_bulk() ? effort_with_bulk : usual_effort; }

constexpr float same_artist = 0.3f;    // what is left of a question's worth once its artist is asked about
constexpr float asked_before = 0.01f;  // and once something was said of its album

// While the learner trusts answers less than this, the same kind of music would be asked about again.
constexpr float most_noise = 0.5f;

constexpr std::size_t most_guesses = 9;
constexpr float least_built_in_guess = 0.02f;
constexpr float fair_guess = 0.1f;  // from which the person's own label comes before any built-in one

/// How much there is to learn of each track; 0 if it is no question.
Vector doubts_of(const Survey& survey, const Learner& learner) {
  std::unordered_set<Key> corrected;
  for (const auto& example : learner.examples()) {
    if (!example.is_tag()) corrected.insert(example.track->album_or_self());
  }
  Vector doubts = Vector::Ones(std::ssize(survey.tracks));
  if (survey.probabilities.cols() > 0) doubts -= survey.probabilities.rowwise().maxCoeff().transpose();
  for (Index i = 0; i < doubts.size(); ++i) {
    doubts[i] = survey.sounds.is_music[i] ? std::max(doubts[i], 1e-4f) : 0;
    if (corrected.contains(survey.tracks[i]->album_or_self())) doubts[i] *= asked_before;
  }
  return doubts;
}

/// Between some rows of the survey, given the examples.
Matrix posterior_covariance(const Survey& survey, const Indices& rows, const Learner& learner) {
  const auto& fit = learner.fit();
  const Matrix points = survey.opinion.points(rows, Eigen::all);
  Matrix covariance = kernel(points, points);
  if (fit.root.size() == 0) return covariance;
  Matrix root = fit.root;
  if (learner.noise() > most_noise) {
    Matrix among_examples = kernel(fit.regression.support, fit.regression.support);
    among_examples.diagonal().array() += most_noise;
    root = learn::inverse_root(std::move(among_examples));
  }
  const Matrix explained = product(Matrix(survey.opinion.similarities(rows, Eigen::all)), root);
  covariance -= row_products(explained, explained);
  return covariance;
}

}  // namespace

Survey survey_of(Learner& learner, std::vector<const Roster::Entry*> tracks) {
  std::vector<TrackId> ids;
  for (const auto* track : tracks) ids.push_back(track->id);
  Survey survey{.tracks = std::move(tracks), .sounds = learner.reader().read_and_keep(ids)};
  survey.opinion = learner.opinion_of(survey.sounds.rows);
  survey.probabilities = survey.opinion.probabilities;
  for (Index i = 0; i < survey.probabilities.rows(); ++i) {
    learner.votes().sway(survey.tracks[i]->names, survey.probabilities.row(i));
  }
  return survey;
}

bool is_answered(const Roster::Entry& track, const word::Store& store) {
  const Example example{.track = &track, .evidence = store.evidence_of(track.recording)};
  return example.evidence != nullptr && !example.is_tag() && example.names_genre();
}

std::vector<const Roster::Entry*> candidates(const Learner& learner, std::size_t count,
                                             const std::function<bool(const Roster::Entry&)>& may_ask) {
  std::vector<const Roster::Entry*> chosen;
  std::unordered_set<Key> albums;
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

Indices most_useful(const Survey& survey, const Learner& learner, std::size_t count) {
  const Vector all_doubts = doubts_of(survey, learner);
  Indices rows = first_indices(all_doubts.size());
  std::erase_if(rows, [&](Index row) { return all_doubts[row] == 0; });
  std::ranges::stable_sort(rows, std::greater(), [&](Index row) { return all_doubts[row]; });
  rows.resize(std::min(rows.size(), std::max(effort_of(learner).compared, count)));
  if (rows.empty()) return {};

  Matrix covariance = posterior_covariance(survey, rows, learner);
  const float noise = std::min(learner.noise(), most_noise);
  Vector doubts = all_doubts(rows);
  Indices chosen;
  while (chosen.size() < std::min(count, rows.size())) {
    Index best = 0;
    float most = -1;
    for (Index i = 0; i < doubts.size(); ++i) {
      if (doubts[i] == 0) continue;
      const float gain = doubts[i] * covariance.row(i).cwiseAbs2().dot(doubts) / (covariance(i, i) + noise);
      if (gain <= most) continue;
      best = i;
      most = gain;
    }
    chosen.push_back(rows[best]);

    // An answer lowers the variance by the same amount, whatever it is.
    const Vector column = covariance.row(best);
    for (Index i = 0; i < doubts.size(); ++i) {
      covariance.row(i) -= column[i] / (column[best] + noise) * column;
      const bool shares_artist = survey.tracks[rows[i]]->group() == survey.tracks[rows[best]]->group();
      if (shares_artist && doubts[i] > 0) doubts[i] = std::max(same_artist * doubts[i], 1e-8f);
    }
    doubts[best] = 0;
  }
  return chosen;
}

std::vector<Guess> guesses_for(const Survey& survey, Index row, const Learner& learner) {
  const auto& store = learner.store();
  std::vector<Guess> guesses;
  const auto own = survey.probabilities.row(row);
  for (Index i = 0; i < own.size(); ++i)
    guesses.push_back({.label = store.genres()[i], .confidence = own[i]});
  if (store.list().empty()) {
    const auto& model = learner.genre();
    const auto scores = genre_scores(survey.sounds.rows);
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
