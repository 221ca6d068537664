#include "yours/sounds.hpp"

#include "base/parallel.hpp"
#include "features/musicnn.hpp"
#include "model/definition.hpp"

namespace earmark::yours {
namespace {

using features::musicnn_columns;

constexpr std::size_t part_size = 240;              // tracks for one thread
constexpr std::size_t batch_size = 16 * part_size;  // and for all
constexpr std::size_t most_kept = 5000;             // tracks, at 3 kB each
constexpr float network_weight = 1.5f;  // of its units and tags, since few answers cannot tell what matters
constexpr float farthest = 6;           // deviations, so that no one column decides

Sounds blank_sounds(std::size_t count, const Model& genre) {
  const auto genres = std::ssize(genre.labels());
  return {.rows = Matrix::Zero(static_cast<Index>(count), musicnn_columns + genres),
          .is_music = std::vector<bool>(count),
          .is_heard = std::vector<bool>(count)};
}

/// Roots of probabilities, between which the distance is Hellinger's.
void take_roots_of_scores(Matrix& sounds) {
  auto scores = sounds.rightCols(sounds.cols() - musicnn_columns);
  scores = scores.cwiseSqrt();
}

}  // namespace

Model genre_among(const std::vector<Model>& models) {
  const auto found = std::ranges::find(models, "genre", &Model::name);
  const bool fits =
      found != models.end() && found->features() == features::musicnn.name && !found->gives_number();
  return fits ? *found : Model::built_in("genre");
}

Sounds sounds_of(std::span<const std::span<const float>> features, const Model& genre) {
  auto sounds = blank_sounds(features.size(), genre);
  learn::Table table(musicnn_columns);
  table.reserve(std::ssize(features));
  Indices heard;
  for (Index i = 0; i < std::ssize(features); ++i) {
    if (std::ssize(features[i]) != musicnn_columns || !as_vector(features[i]).allFinite()) continue;
    table.add(features[i]);
    heard.push_back(i);
  }
  const auto predictions = model::predict(genre.definition(), table);
  // Only the built-in model can tell music from speech.
  const auto judge = Model::built_in("genre");
  const bool is_judge = &judge.definition() == &genre.definition();
  const auto passed =
      is_judge || heard.empty() ? std::vector<bool>() : model::pass_gates(judge.definition(), table);
  for (std::size_t i = 0; i < heard.size(); ++i) {
    const auto scores = as_vector(predictions[i].scores);
    const float scale = predictions[i].familiar ? 1 / std::max(scores.sum(), 1.f) : 0;
    sounds.rows.row(heard[i]) << as_vector(features[heard[i]]), scale * scores;
    sounds.is_music[heard[i]] = is_judge ? predictions[i].familiar : passed[i];
    sounds.is_heard[heard[i]] = true;
  }
  return sounds;
}

MatrixView genre_scores(const MatrixView& sounds) {
  return sounds.rightCols(sounds.cols() - musicnn_columns);
}

Sounds SoundReader::read(std::span<const TrackId> ids) {
  const features::FeatureSet* const sets[] = {&features::musicnn};
  auto sounds = blank_sounds(ids.size(), genre_);
  for (std::size_t first = 0; first < ids.size(); first += batch_size) {
    std::vector<std::vector<float>> values;
    for (const auto id : ids.subspan(first, std::min(batch_size, ids.size() - first))) {
      auto& dense = values.emplace_back();
      auto analysed = library_.track(id, sets);
      if (!analysed || analysed->track.status != Status::ok) continue;
      if (auto& analysis = analysed->analyses[0]) dense = std::move(analysis->dense);
    }
    const std::vector<std::span<const float>> features(values.begin(), values.end());
    std::vector<Sounds> parts((features.size() + part_size - 1) / part_size);
    parallel_for(parts.size(), [&](std::size_t part) {
      const auto rest = std::span(features).subspan(part * part_size);
      parts[part] = sounds_of(rest.first(std::min(part_size, rest.size())), genre_);
    });
    for (std::size_t i = 0; i < features.size(); ++i) {
      const auto& part = parts[i / part_size];
      sounds.rows.row(static_cast<Index>(first + i)) = part.rows.row(static_cast<Index>(i % part_size));
      sounds.is_music[first + i] = part.is_music[i % part_size];
      sounds.is_heard[first + i] = part.is_heard[i % part_size];
    }
  }
  return sounds;
}

Sounds SoundReader::read_and_keep(std::span<const TrackId> ids) {
  if (kept_.size() > most_kept) forget();
  std::vector<TrackId> missing;
  std::ranges::copy_if(ids, std::back_inserter(missing), [&](TrackId id) { return !kept_.contains(id); });
  const auto fresh = read(missing);
  for (Index i = 0; i < fresh.rows.rows(); ++i) {
    kept_.emplace(missing[i], Kept{fresh.rows.row(i), fresh.is_music[i], fresh.is_heard[i]});
  }
  auto sounds = blank_sounds(ids.size(), genre_);
  for (Index i = 0; i < sounds.rows.rows(); ++i) {
    const auto& kept = kept_.at(ids[i]);
    sounds.rows.row(i) = kept.row;
    sounds.is_music[i] = kept.is_music;
    sounds.is_heard[i] = kept.is_heard;
  }
  return sounds;
}

Embedding Embedding::fit(const Sounds& sample) {
  Indices music;
  for (Index i = 0; i < sample.rows.rows(); ++i) {
    if (sample.is_music[i]) music.push_back(i);
  }
  if (music.empty())
    return {.mean = Vector::Zero(sample.rows.cols()), .scale = Vector::Ones(musicnn_columns)};

  Matrix rows = sample.rows(music, Eigen::all);
  take_roots_of_scores(rows);
  const Vector mean = rows.colwise().mean();
  const Vector variances = (rows.rowwise() - mean).leftCols(musicnn_columns).cwiseAbs2().colwise().mean();
  // A column that varies only by rounding is dropped.
  const auto varies = variances.array() > 1e-8f * mean.head(musicnn_columns).array().square() + 1e-14f;
  return {.mean = mean, .scale = varies.select(variances.array().max(1e-30f).rsqrt(), 0)};
}

Matrix Embedding::apply(Matrix sounds) const {
  constexpr Index network_columns = features::first_texture_column - features::first_unit_column;
  take_roots_of_scores(sounds);
  for (auto row : sounds.rowwise()) {
    row -= mean;
    auto heard = row.head(musicnn_columns);
    heard = heard.cwiseProduct(scale).cwiseMin(farthest).cwiseMax(-farthest);
    heard.segment(features::first_unit_column, network_columns) *= network_weight;
    heard.normalize();
    row.normalize();
  }
  return sounds;
}

}  // namespace earmark::yours
