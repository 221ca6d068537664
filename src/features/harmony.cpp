#include "features/harmony.hpp"

#include <fmt/format.h>

#include "earmark/key.hpp"
#include "features/pitches.hpp"

namespace earmark::features {
namespace {

constexpr Index classes = 12;
constexpr std::size_t most_waiting = 40;  // patches: two minutes share a tuning
constexpr Index bass_octaves = 2;
constexpr float tiny = 1e-6f;

/// The semitones by which the root of a chord may have fallen in half a second.
constexpr std::array<Index, 4> moves = {7, 5, 2, 10};
constexpr Index move_frames = 4;

constexpr std::array<std::string_view, Harmony::profiles> profile_names = {
    "octave1", "octave2", "octave3", "octave4",    "octave5",  "octave6",   "major",
    "minor",   "bass",    "chroma",  "down_fifth", "up_fifth", "down_tone", "up_tone"};

// Below, a matrix has a row for each pitch class, and a column for each frame.

/// Each row becomes the one that is some semitones above it.
Matrix above(const Matrix& x, Index semitones) {
  Matrix moved(x.rows(), x.cols());
  moved << x.bottomRows(classes - semitones), x.topRows(semitones);
  return moved;
}

Matrix octave_of(const Matrix& notes, Index octave) {
  return above(notes.middleRows(classes * octave, classes), classes - pitches::lowest_note);
}

/// The sum of some octaves over three frames, with each frame brought to length 1.
Matrix chroma_of(const Matrix& notes, Index first_octave, Index end_octave) {
  Matrix sum = Matrix::Zero(classes, notes.cols());
  for (Index octave = first_octave; octave < end_octave; ++octave) sum += octave_of(notes, octave);
  const Index steps = sum.cols() - 1;
  Matrix smooth = sum;
  smooth.leftCols(steps) += sum.rightCols(steps);
  smooth.rightCols(steps) += sum.leftCols(steps);
  const Vector lengths = smooth.colwise().norm().array() + tiny;
  return smooth.array().rowwise() / lengths.array();
}

/// The probability of each row in each frame, from scores of at most about 1.
Matrix likelihoods(const Matrix& scores, float sharpness) {
  const Matrix odds = (sharpness * scores).array().exp();
  const Vector totals = odds.colwise().sum();
  return odds.array().rowwise() / totals.array();
}

/// How well each of the 12 major triads fits, and then each of the minor.
Matrix triads_in(const Matrix& chroma) {
  const Matrix root_and_fifth = chroma + above(chroma, 7);
  Matrix triads(2 * classes, chroma.cols());
  triads << root_and_fifth + above(chroma, 4), root_and_fifth + above(chroma, 3);
  return triads / std::sqrt(3.0f);
}

/// A row for each of profile_names.
Matrix profiles_of(const Matrix& notes) {
  constexpr float chord_sharpness = 12;
  constexpr float bass_sharpness = 8;
  constexpr float bass_weight = 0.4f;  // in telling the root of a chord
  Matrix profiles(Harmony::profiles, classes);
  Index next = 0;
  const auto add_mean = [&](const Matrix& x) { profiles.row(next++) = x.rowwise().mean().transpose(); };

  for (Index octave = 0; octave < pitches::octaves; ++octave) add_mean(octave_of(notes, octave));
  const Matrix chroma = chroma_of(notes, 1, pitches::octaves);
  const Matrix bass = chroma_of(notes, 0, bass_octaves);
  const Matrix triads = triads_in(chroma);
  const Matrix chords = likelihoods(triads, chord_sharpness);
  add_mean(chords.topRows(classes));
  add_mean(chords.bottomRows(classes));
  add_mean(likelihoods(bass, bass_sharpness));
  add_mean(chroma.cwiseAbs2());

  const Matrix rooted = likelihoods(triads + bass_weight * bass.replicate(2, 1), chord_sharpness);
  const Matrix roots = rooted.topRows(classes) + rooted.bottomRows(classes);
  const Index pairs = roots.cols() - move_frames;
  for (const Index move : moves)
    add_mean(roots.rightCols(pairs).cwiseProduct(above(roots, move).leftCols(pairs)));
  return profiles;
}

}  // namespace

void Harmony::hear(const Patch& patch) {
  if (waiting_.size() == most_waiting) count_waiting();
  waiting_.push_back(pitches::peaks_in(patch.samples));
  weights_.push_back(static_cast<float>(patch.weight));
}

void Harmony::count_waiting() {
  const auto tuning = pitches::tuning_of(waiting_);
  for (std::size_t i = 0; i < waiting_.size(); ++i) {
    sums_ += weights_[i] * profiles_of(pitches::notes_in(waiting_[i], tuning));
    in_tune_ += weights_[i] * std::abs(tuning);
    peakiness_ += weights_[i] * waiting_[i].mean();
    weight_ += weights_[i];
  }
  waiting_.clear();
  weights_.clear();
}

std::vector<float> Harmony::row() {
  count_waiting();
  Matrix means = sums_ / weight_;
  means.topRows(pitches::octaves) /= means.topRows(pitches::octaves).mean() + tiny;
  std::vector<float> row(means.data(), means.data() + means.size());
  row.insert(row.end(), {in_tune_ / weight_, peakiness_ / weight_});
  return row;
}

std::string Harmony::column_name(int column) {
  const auto [profile, pitch_class] = std::div(column, static_cast<int>(classes));
  if (profile == profiles) return pitch_class == 0 ? "in_tune" : "peakiness";
  return fmt::format("{}_{}", profile_names[profile], Key{.tonic = pitch_class}.name());
}

}  // namespace earmark::features
