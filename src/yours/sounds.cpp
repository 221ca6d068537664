#include "yours/sounds.hpp"

#include "base/chunks.hpp"
#include "base/parallel.hpp"
#include "features/musicnn.hpp"
#include "model/definition.hpp"

namespace earmark::yours {
namespace {

using features::musicnn_columns;

constexpr std::size_t part_size = 240;              // tracks for one thread
constexpr std::size_t batch_size = 16 * part_size;  // tracks that are read at once
constexpr std::size_t most_kept = 5000;             // tracks, at 3 kB each

// A few answers cannot tell which columns matter, so the network's units and tags count for more.
constexpr float network_weight = 1.5f;
constexpr float farthest =
    6;  // standard deviations, at which a value is clipped so that no one column decides

// A column whose variance is below these varies only by rounding, and is dropped.
constexpr float least_relative_variance = 1e-8f;  // as a share of its squared mean
constexpr float least_variance = 1e-14f;

Index columns_for(const Model& genre) { return musicnn_columns + std::ssize(genre.labels()); }

Sounds blank_sounds(std::size_t count, const Model& genre) {
  return {.rows = Matrix::Zero(static_cast<Index>(count), columns_for(genre)),
          .kinds = std::vector(count, Sounds::Kind::unheard)};
}

/// Between the square roots of probabilities, the Euclidean distance is the Hellinger distance.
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
    const bool is_music = is_judge ? predictions[i].familiar : passed[i];
    sounds.kinds[heard[i]] = is_music ? Sounds::Kind::music : Sounds::Kind::not_music;
  }
  return sounds;
}

MatrixView genre_scores(const MatrixView& sounds) {
  return sounds.rightCols(sounds.cols() - musicnn_columns);
}

Index SoundReader::columns() const { return columns_for(genre_); }

std::vector<float> SoundReader::features_of(TrackId id) {
  const features::FeatureSet* const sets[] = {&features::musicnn};
  auto analysed = library_.track(id, sets);
  if (!analysed || analysed->track.status != Status::ok) return {};
  auto& analysis = analysed->analyses[0];
  if (!analysis) return {};
  return std::move(analysis->dense);
}

Sounds SoundReader::read(std::span<const TrackId> ids) {
  auto sounds = blank_sounds(ids.size(), genre_);
  Index first_of_batch = 0;
  for (const auto batch : chunks_of(ids, batch_size)) {
    std::vector<std::vector<float>> values;
    library_.reading([&] {
      for (const auto id : batch) values.push_back(features_of(id));
    });
    const std::vector<std::span<const float>> features(values.begin(), values.end());
    const auto parts = chunks_of(std::span(features), part_size);
    parallel_for(parts.size(), [&](std::size_t i) {
      const auto part = sounds_of(parts[i], genre_);
      const Index first = first_of_batch + static_cast<Index>(i * part_size);
      sounds.rows.middleRows(first, part.rows.rows()) = part.rows;
      std::ranges::copy(part.kinds, sounds.kinds.begin() + first);
    });
    first_of_batch += std::ssize(batch);
  }
  return sounds;
}

Sounds SoundReader::read_and_keep(std::span<const TrackId> ids) {
  if (kept_.size() > most_kept) forget();
  std::vector<TrackId> missing;
  std::ranges::copy_if(ids, std::back_inserter(missing), [&](TrackId id) { return !kept_.contains(id); });
  const auto fresh = read(missing);
  for (Index i = 0; i < fresh.rows.rows(); ++i) {
    kept_.emplace(missing[i], Kept{.row = fresh.rows.row(i), .kind = fresh.kinds[i]});
  }
  auto sounds = blank_sounds(ids.size(), genre_);
  for (Index i = 0; i < sounds.rows.rows(); ++i) {
    const auto& kept = kept_.at(ids[i]);
    sounds.rows.row(i) = kept.row;
    sounds.kinds[i] = kept.kind;
  }
  return sounds;
}

Embedding Embedding::fit(const Sounds& sample) {
  Indices music;
  for (Index i = 0; i < sample.rows.rows(); ++i) {
    if (sample.is_music(i)) music.push_back(i);
  }
  if (music.empty())
    return {.mean = Vector::Zero(sample.rows.cols()), .scale = Vector::Ones(musicnn_columns)};

  Matrix rows = sample.rows(music, Eigen::all);
  take_roots_of_scores(rows);
  const Vector mean = rows.colwise().mean();
  const Vector variances = (rows.rowwise() - mean).leftCols(musicnn_columns).cwiseAbs2().colwise().mean();
  const Vector limits =
      least_relative_variance * mean.head(musicnn_columns).array().square() + least_variance;
  const Vector scales = variances.array().max(least_variance).rsqrt();
  return {.mean = mean, .scale = (variances.array() > limits.array()).select(scales, 0)};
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
