// Logistic regression, and the same with a hidden layer. LIBLINEAR's is one label against the rest, in sparse
// doubles, which for 100,000 tracks takes four times the memory and many times as long.

#include <numeric>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "learn/calibrate.hpp"
#include "learn/learners.hpp"
#include "learn/solve.hpp"
#include "learn/table.hpp"

namespace earmark::learn {
namespace {

constexpr Index hidden_units = 64;
constexpr Index block_rows = 128;  // so that the backward pass finds them in the cache
constexpr Index task_rows = 4096;
constexpr Index whitening_rows = 4000;
constexpr int most_logistic_steps = 300;
constexpr int most_mlp_steps = 150;
constexpr float first_weights = 0.2f;  // the largest that the MLP starts with

/// Layers with ReLUs between them. A point holds each one's weights and then its bias.
class Perceptron {
 public:
  Perceptron(const Problem& problem, Indices sizes, float c)
      : problem_(problem), sizes_(std::move(sizes)), c_(c) {}

  Index parameters() const {
    Index count = 0;
    for (std::size_t i = 1; i < sizes_.size(); ++i) count += (sizes_[i - 1] + 1) * sizes_[i];
    return count;
  }

  std::vector<Linear> layers(const Vector& point) const {
    std::vector<Linear> layers;
    for (const float* at = point.data(); layers.size() + 1 < sizes_.size();) {
      const Index inputs = sizes_[layers.size()];
      const Index outputs = sizes_[layers.size() + 1];
      layers.push_back({Matrix::Map(at, inputs, outputs), Vector::Map(at + inputs * outputs, outputs)});
      at += (inputs + 1) * outputs;
    }
    return layers;
  }

  /// The mean cross entropy, with the penalty on the weights.
  double loss(const Vector& point, Vector& gradient) const {
    const auto current = layers(point);
    const Index rows = problem_.x.rows();
    const Index tasks = (rows + task_rows - 1) / task_rows;
    std::vector<double> losses(tasks);
    std::vector gradients(tasks, layers(Vector::Zero(point.size())));
    parallel_for(tasks, [&](Index task) {
      for (Index first = task * task_rows; first < std::min(rows, (task + 1) * task_rows);
           first += block_rows) {
        const Index count = std::min(block_rows, rows - first);
        back_propagate(current, 0, problem_.x.middleRows(first, count), first, gradients[task], losses[task]);
      }
    });

    double total = 0;
    float* at = gradient.setZero().data();
    for (std::size_t i = 0; i < current.size(); ++i) {
      const auto& [weights, bias] = current[i];
      auto weight_gradient = Matrix::Map(at, weights.rows(), weights.cols());
      auto bias_gradient = Vector::Map(at + weights.size(), bias.size());
      for (const auto& part : gradients) {
        weight_gradient += part[i].weights;
        bias_gradient += part[i].bias;
      }
      weight_gradient += weights / c_;
      total += weights.squaredNorm() / (2 * c_);
      at += weights.size() + bias.size();
    }
    gradient /= static_cast<float>(rows);
    return std::accumulate(losses.begin(), losses.end(), total) / static_cast<double>(rows);
  }

 private:
  /// Adds to the loss and the gradients from this layer on, and returns the gradient by the layer's outputs.
  Matrix back_propagate(const std::vector<Linear>& layers, std::size_t layer, const MatrixView& in,
                        Index first, std::vector<Linear>& gradients, double& loss) const {
    Matrix out = product(in, layers[layer].weights);
    out.rowwise() += layers[layer].bias;
    if (layer + 1 == layers.size()) {
      loss += cross_entropy(out, problem_.y.middleRows(first, in.rows()),
                            problem_.weights.segment(first, in.rows()), problem_.exclusive);
    } else {
      const Matrix above = back_propagate(layers, layer + 1, out.cwiseMax(0), first, gradients, loss);
      out = (out.array() > 0).select(row_products(above, layers[layer + 1].weights), 0);
    }
    gradients[layer].weights += column_products(out, in).transpose();
    gradients[layer].bias += out.colwise().sum();
    return out;
  }

  const Problem& problem_;
  Indices sizes_;
  float c_;
};

/// In nats a row. With many rows, the last small gains take half of the time and change few answers.
double tolerance(const Problem& problem) { return problem.x.rows() > whitening_rows ? 4e-3 : 2e-4; }

/// A change of the weights' coordinates that evens out the loss's curvature, so that it takes far fewer
/// steps.
Matrix whitening(const Problem& problem, float c) {
  const auto rows = static_cast<float>(problem.x.rows());
  const Matrix sample =
      problem.x(Random(0).sample(first_indices(problem.x.rows()), whitening_rows), Eigen::all);
  Matrix curvature = column_products(sample, sample) / static_cast<float>(sample.rows());
  curvature.diagonal().array() += 20 / (c * rows);  // against a loss whose own curvature is about a twentieth
  return inverse_root(std::move(curvature));
}

}  // namespace

Stages fit_logistic(const Problem& problem, float c) {
  const Index inputs = problem.x.cols();
  const Index labels = problem.y.cols();
  const Perceptron network(problem, {inputs, labels}, c);
  const Matrix root = problem.x.rows() > 2 * inputs ? whitening(problem, c) : Matrix();
  const auto weights_in = [&](Vector& point) { return Matrix::Map(point.data(), inputs, labels); };
  const auto unwhitened = [&](Vector point) {
    if (root.size() > 0) weights_in(point) = product(root, weights_in(point));
    return point;
  };
  const auto loss = [&](const Vector& point, Vector& gradient) {
    const double value = network.loss(unwhitened(point), gradient);
    if (root.size() > 0)
      weights_in(gradient) = product(Matrix(weights_in(gradient).transpose()), root).transpose();
    return value;
  };
  return {network.layers(unwhitened(
      minimise(loss, Vector::Zero(network.parameters()), most_logistic_steps, tolerance(problem))))[0]};
}

Stages fit_mlp(const Problem& problem, float c) {
  const Perceptron network(problem, {problem.x.cols(), hidden_units, problem.y.cols()}, c);
  const Vector start = first_weights * Random(problem.seed).uniform_matrix(1, network.parameters());
  const auto loss = [&](const Vector& point, Vector& gradient) { return network.loss(point, gradient); };
  const auto layers = network.layers(minimise(loss, start, most_mlp_steps, tolerance(problem)));
  return {layers[0], Rectify{}, layers[1]};
}

}  // namespace earmark::learn
