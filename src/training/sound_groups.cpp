// Agglomerative clustering with average linkage, on cosines. The constants were chosen so that random labels
// on pieces of songs and on artists score near chance, while real labels score as they do with the artists
// known.

#include "training/sound_groups.hpp"

#include <map>
#include <utility>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "features/musicnn.hpp"

namespace earmark::training {
namespace {

constexpr Index column_step = 3;  // every third feature groups as well as all do
constexpr Index sound_columns = (features::musicnn_columns + column_step - 1) / column_step;

constexpr float least_cosine = 0.32f;  // the mean over the pairs of two groups, for them to be joined

// What is left in of a label's mean: at most this share of it, and this share of the label's own spread.
// Taking all of it out would hide the songs of a label that has few. The second share keeps what a whole
// label has in common, a cosine of 0.26 at most, below least_cosine.
constexpr float kept_of_mean = 0.7f;
constexpr float kept_of_spread = 0.6f;

// Examples of different labels must be this much closer. With much more, a test would lack its own label's
// nearest examples but not the other labels', and true labels would score too low.
constexpr float label_margin = 0.04f;
constexpr Index label_columns = 32;  // further labels share these

constexpr Index most_exact = 2048;    // groups that are all compared with each other
constexpr Index most_in_block = 512;  // the same, for each part of a larger set

constexpr float never = -INFINITY;

/// Of unit vectors, the mean cosine between two clusters is the dot product of their means.
struct Cluster {
  Index example = 0;  ///< any one of its own
  Vector sum;
  float size = 0;
  bool is_named = false;
};

/// Standardised rows, less a part of their labels' means.
Matrix residuals(Matrix x, const Matrix& targets) {
  x.rowwise() -= (Vector::Ones(x.rows()) * x / x.rows()).eval();
  Vector variances = Vector::Constant(x.cols(), 1e-12f);
  for (const auto row : x.rowwise()) variances += row.cwiseAbs2() / x.rows();
  x *= variances.cwiseSqrt().cwiseInverse().asDiagonal();

  const Vector sizes = targets.colwise().sum().cwiseMax(1);
  Matrix means = sizes.cwiseInverse().asDiagonal() * column_products(targets, x);
  const Vector mean_squares = (x.rowwise().squaredNorm().transpose() * targets).cwiseQuotient(sizes);
  for (Index label = 0; label < means.rows(); ++label) {
    const float length = means.row(label).norm();
    const float spread = std::sqrt(std::max(mean_squares[label] - length * length, 0.0f));
    if (length > 0) means.row(label) *= 1 - std::min(kept_of_mean, kept_of_spread * spread / length);
  }
  x -= targets.rowwise().sum().cwiseInverse().asDiagonal() * product(targets, means);
  return x;
}

/// A unit vector for the sound, then one for the labels that adds label_margin to a dot product with its
/// like.
Vector direction_of(const Vector& residual, const Vector& targets) {
  constexpr float least_length = 0.01f;  // what is shorter is rounding, as for a label's only example
  Vector direction = Vector::Zero(sound_columns + label_columns);
  if (residual.norm() > least_length) direction.head(sound_columns) = residual.normalized();
  auto labels = direction.tail(label_columns);
  for (Index label = 0; label < targets.size(); ++label) labels[label % label_columns] += targets[label];
  labels *= std::sqrt(label_margin) / labels.norm();
  return direction;
}

Matrix similarities(std::span<const Cluster> clusters) {
  Matrix means(clusters.size(), sound_columns + label_columns);
  Indices named;
  for (Index i = 0; i < means.rows(); ++i) {
    means.row(i) = clusters[i].sum / clusters[i].size;
    if (clusters[i].is_named) named.push_back(i);
  }
  Matrix similarity = row_products(means, means);
  similarity.triangularView<Eigen::StrictlyLower>() = similarity.transpose();  // whatever the rounding
  similarity(named, named).setConstant(never);
  similarity.diagonal().setConstant(never);
  return similarity;
}

/// Merges clusters by the nearest-neighbour chain. One that went into another is left with a size of 0.
/// `merges` gets an example from each of the two.
void merge_block(std::span<Cluster> clusters, std::vector<std::pair<Index, Index>>& merges) {
  Matrix similarity = similarities(clusters);
  const auto merge = [&](Index kept, Index gone) {
    Cluster& a = clusters[kept];
    Cluster& b = clusters[gone];
    Vector mixed = (a.size * similarity.row(kept) + b.size * similarity.row(gone)) / (a.size + b.size);
    // Were rounding to lift a mean above both of its parts, the chain could loop.
    mixed = mixed.cwiseMin(similarity.row(kept).cwiseMax(similarity.row(gone)));
    similarity.row(kept) = mixed;
    similarity.col(kept) = mixed;
    similarity.col(gone).setConstant(never);
    merges.emplace_back(a.example, b.example);
    a.sum += b.sum;
    a.size += std::exchange(b.size, 0);
    a.is_named |= b.is_named;
  };

  for (Index start = 0; start < similarity.rows(); ++start) {
    Indices chain;
    if (clusters[start].size > 0) chain.push_back(start);
    while (!chain.empty()) {
      const Index last = chain.back();
      Index nearest = 0;
      const float best = similarity.row(last).maxCoeff(&nearest);
      if (best < least_cosine + label_margin) {
        chain.pop_back();
      } else if (chain.size() > 1 && similarity(last, chain.end()[-2]) >= best) {
        const Index previous = chain.end()[-2];
        merge(previous, last);
        chain.pop_back();
        if (chain.size() > 1) chain.pop_back();
      } else {
        chain.push_back(nearest);
      }
    }
  }
}

/// Halves the clusters along the line through two of them, until the parts are small enough.
void divide(std::span<Cluster> clusters, Random& random, std::vector<std::span<Cluster>>& blocks) {
  if (std::ssize(clusters) <= most_in_block) {
    blocks.push_back(clusters);
    return;
  }
  const auto any_mean = [&]() -> Vector {
    const auto& cluster = clusters[random.sample(first_indices(std::ssize(clusters)), 1)[0]];
    return cluster.sum / cluster.size;
  };
  Vector line = any_mean();
  line -= any_mean();
  std::vector<std::pair<float, std::size_t>> places;
  for (const auto& cluster : clusters)
    places.emplace_back(cluster.sum.dot(line) / cluster.size, places.size());
  std::ranges::sort(places);
  std::vector<Cluster> sorted;
  for (const auto& [place, index] : places) sorted.push_back(std::move(clusters[index]));
  std::ranges::move(sorted, clusters.begin());

  divide(clusters.first(clusters.size() / 2), random, blocks);
  divide(clusters.subspan(clusters.size() / 2), random, blocks);
}

/// Many clusters are merged within blocks first, for as long as that makes them fewer by a tenth.
void merge_all(std::vector<Cluster> clusters, neighbours::Partition& groups) {
  Random random(0);
  for (bool finished = false; !finished;) {
    const Index before = std::ssize(clusters);
    std::vector<std::span<Cluster>> blocks;
    if (before <= most_exact) {
      blocks.emplace_back(clusters);
    } else {
      divide(clusters, random, blocks);
    }
    std::vector<std::vector<std::pair<Index, Index>>> merges(blocks.size());
    parallel_for(blocks.size(), [&](std::size_t i) { merge_block(blocks[i], merges[i]); });
    for (const auto& pairs : merges) {
      for (const auto& [a, b] : pairs) groups.join(a, b);
    }
    std::erase_if(clusters, [](const Cluster& cluster) { return cluster.size == 0; });
    finished = before <= most_exact || 10 * std::ssize(clusters) > 9 * before;
  }
}

}  // namespace

void add_sound(std::span<const float> features, std::vector<float>& sounds) {
  for (Index column = 0; column < sound_columns; ++column) sounds.push_back(features[column * column_step]);
}

void join_by_sound(std::span<const float> sounds, const Matrix& targets, const Indices& chosen,
                   const std::vector<bool>& is_named, neighbours::Partition& groups) {
  if (chosen.empty()) return;
  const auto all_sounds = Matrix::Map(sounds.data(), targets.rows(), sound_columns);
  const Matrix rows = residuals(all_sounds(chosen, Eigen::all), targets(chosen, Eigen::all));

  std::vector<Cluster> clusters;
  std::map<Index, std::size_t> places;  // of each group's cluster
  for (Index i = 0; i < rows.rows(); ++i) {
    const Index example = chosen[i];
    const auto [place, is_new] = places.try_emplace(groups.first_of(example), clusters.size());
    if (is_new) clusters.push_back({.example = example, .sum = Vector::Zero(sound_columns + label_columns)});
    Cluster& cluster = clusters[place->second];
    cluster.sum += direction_of(rows.row(i), targets.row(example));
    cluster.size += 1;
    cluster.is_named |= is_named[example];
  }
  merge_all(std::move(clusters), groups);
}

}  // namespace earmark::training
