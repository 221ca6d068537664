// Each label against the rest. These solvers draw no random numbers, so threads cannot change their results.

#include <linear.h>
#include <svm.h>

#include <memory>

#include "learn/learners.hpp"
#include "learn/table.hpp"

namespace earmark::learn {
namespace {

void stay_quiet() {
  static const bool once = [] {
    set_print_string_function([](const char*) {});
    svm_set_print_string_function([](const char*) {});
    return true;
  }();
  static_cast<void>(once);
}

/// A matrix as the two libraries take it: each row is numbered nodes, ended by index -1.
template <class Node>
struct Nodes {
  std::vector<Node> nodes;
  std::vector<Node*> rows;

  Nodes(const Matrix& x, int first_index) {
    nodes.reserve(x.rows() * (x.cols() + 1));
    for (const auto row : x.rowwise()) {
      rows.push_back(nodes.data() + nodes.size());
      for (int j = 0; j < x.cols(); ++j) nodes.push_back({first_index + j, row[j]});
      nodes.push_back({-1, 0});
    }
  }
};

/// One label's side of the rows. The libraries weigh classes and not rows, so each side gets its mean weight.
struct Sides {
  std::vector<double> signs;
  int classes[2] = {1, -1};
  double weights[2];

  Sides(const Problem& problem, Index label) {
    const Vector has = problem.y.col(label).transpose();
    const Vector lacks = 1 - has.array();
    for (const float value : has) signs.push_back(2 * value - 1);
    weights[0] = problem.weights.dot(has) / has.sum();
    weights[1] = problem.weights.dot(lacks) / lacks.sum();
  }
};

Linear blank(Index inputs, Index labels) { return {Matrix::Zero(inputs, labels), Vector::Ones(labels)}; }

bool on_every_row(const Problem& problem, Index label) { return problem.y.col(label).minCoeff() > 0; }

/// Older versions of LIBLINEAR always do this. Newer ones have a field for it.
void regularise_bias(auto& parameters) {
  if constexpr (requires { parameters.regularize_bias; }) parameters.regularize_bias = 1;
}

Stages fit_kernel_svm(const Problem& problem, Kernel kernel, float c) {
  stay_quiet();
  const Index rows = problem.x.rows();
  Matrix numbered(rows, rows + 1);  // LIBSVM wants each row of a ready kernel to start with its number
  numbered.col(0) = Eigen::VectorXf::LinSpaced(rows, 1, static_cast<float>(rows)).array().round();
  numbered.rightCols(rows) = kernel.apply(problem.x);
  Nodes<svm_node> nodes(numbered, 0);
  Linear out = blank(rows, problem.y.cols());
  for (Index label = 0; label < problem.y.cols(); ++label) {
    if (on_every_row(problem, label)) continue;
    Sides sides(problem, label);
    const svm_problem data{.l = static_cast<int>(rows), .y = sides.signs.data(), .x = nodes.rows.data()};
    const svm_parameter parameters{.svm_type = C_SVC,
                                   .kernel_type = PRECOMPUTED,
                                   .cache_size = 64,
                                   .eps = 1e-3,
                                   .C = c,
                                   .nr_weight = 2,
                                   .weight_label = sides.classes,
                                   .weight = sides.weights,
                                   .shrinking = 1};
    const auto release = [](svm_model* model) { svm_free_and_destroy_model(&model); };
    const std::unique_ptr<svm_model, decltype(release)> model(svm_train(&data, &parameters));
    const double sign = model->label[0];
    for (int i = 0; i < model->l; ++i)
      out.weights(model->sv_indices[i] - 1, label) = static_cast<float>(sign * model->sv_coef[0][i]);
    out.bias[label] = static_cast<float>(-sign * model->rho[0]);
  }

  Indices support = first_indices(rows);
  std::erase_if(support, [&](Index row) { return row > 0 && out.weights.row(row).isZero(0); });
  kernel.support = problem.x(support, Eigen::all);
  return {kernel, Linear{out.weights(support, Eigen::all), out.bias}};
}

}  // namespace

Stages fit_svm_linear(const Problem& problem, float c) {
  stay_quiet();
  const Index rows = problem.x.rows();
  const Index inputs = problem.x.cols();
  Matrix with_bias = Matrix::Ones(rows, inputs + 1);
  with_bias.leftCols(inputs) = problem.x;
  Nodes<feature_node> nodes(with_bias, 1);
  Linear out = blank(inputs, problem.y.cols());
  for (Index label = 0; label < problem.y.cols(); ++label) {
    if (on_every_row(problem, label)) continue;
    Sides sides(problem, label);
    const ::problem data{.l = static_cast<int>(rows),
                         .n = static_cast<int>(inputs + 1),
                         .y = sides.signs.data(),
                         .x = nodes.rows.data(),
                         .bias = 1};
    parameter parameters{.solver_type = L2R_L2LOSS_SVC,
                         .eps = 0.01,
                         .C = c,
                         .nr_weight = 2,
                         .weight_label = sides.classes,
                         .weight = sides.weights};
    regularise_bias(parameters);
    const auto release = [](::model* model) { free_and_destroy_model(&model); };
    const std::unique_ptr<::model, decltype(release)> model(train(&data, &parameters));
    const Eigen::VectorXf weights =
        (model->label[0] * Eigen::VectorXd::Map(model->w, inputs + 1)).cast<float>();
    out.weights.col(label) = weights.head(inputs);
    out.bias[label] = weights[inputs];
  }
  return {out};
}

Stages fit_svm_poly(const Problem& problem, float c) {
  return fit_kernel_svm(problem, {.support = problem.x, .degree = 3}, c);
}

Stages fit_svm_rbf(const Problem& problem, float c) {
  return fit_kernel_svm(problem, {.support = problem.x}, c);
}

}  // namespace earmark::learn
