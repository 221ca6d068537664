#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "base/matrix.hpp"

/// What transforms and learners leave behind. Each stage maps a matrix to another, row by row.
/// `outputs` gives its number of columns for so many in, or 0 if its parts do not fit that or each other.
/// `fields` names those parts for model files, so the names are fixed.
namespace earmark::learn {

/// Below this, exp gives denormals, which are slow to multiply.
inline constexpr float lowest_exponent = -60;

/// x scale + shift
struct Scale {
  static constexpr std::string_view kind = "scale";
  Vector scale, shift;

  Matrix apply(Matrix x) const;
  Index outputs(Index inputs) const;
  void fields(auto&& field) {
    field("scale", scale);
    field("shift", shift);
  }
};

/// x weights + bias
struct Linear {
  static constexpr std::string_view kind = "linear";
  Matrix weights;
  Vector bias;

  Matrix apply(const MatrixView& x) const;
  Index outputs(Index inputs) const;
  void fields(auto&& field) {
    field("weights", weights);
    field("bias", bias);
  }
};

/// max(x, 0)
struct Rectify {
  static constexpr std::string_view kind = "rectify";

  Matrix apply(const Matrix& x) const { return x.cwiseMax(0); }
  Index outputs(Index inputs) const { return inputs; }
  void fields(auto&&) {}
};

struct Softmax {
  static constexpr std::string_view kind = "softmax";

  Matrix apply(Matrix x) const;
  Index outputs(Index inputs) const { return inputs; }
  void fields(auto&&) {}
};

struct SquareRoot {
  static constexpr std::string_view kind = "square_root";

  Matrix apply(Matrix x) const;
  Index outputs(Index inputs) const { return inputs; }
  void fields(auto&&) {}
};

/// The logarithm of the first `count` columns. The others pass unchanged.
struct Logarithm {
  static constexpr std::string_view kind = "logarithm";
  Index count = 0;

  Matrix apply(Matrix x) const;
  Index outputs(Index inputs) const { return count >= 0 && count <= inputs ? inputs : 0; }
  void fields(auto&& field) { field("count", count); }
};

struct Pick {
  static constexpr std::string_view kind = "pick";
  Indices columns;

  Matrix apply(const Matrix& x) const { return x(Eigen::all, columns); }
  Index outputs(Index inputs) const;
  void fields(auto&& field) { field("columns", columns); }
};

/// The kernel's value for each row s of `support`: exp(-gamma |x - s|²), or with a degree (gamma x·s +
/// 1)^degree.
struct Kernel {
  static constexpr std::string_view kind = "kernel";
  Matrix support;
  float gamma = 1;
  Index degree = 0;

  Matrix apply(const Matrix& x) const;
  Index outputs(Index inputs) const;
  void fields(auto&& field) {
    field("support", support);
    field("gamma", gamma);
    field("degree", degree);
  }
};

/// The log of each label's share of the votes of the k nearest rows, weighted by closeness.
struct Neighbours {
  static constexpr std::string_view kind = "neighbours";
  Matrix support, votes;
  Index k = 1;

  Matrix apply(const Matrix& x) const;
  Index outputs(Index inputs) const;
  void fields(auto&& field) {
    field("support", support);
    field("votes", votes);
    field("k", k);
  }
};

/// Log probabilities, from a Gaussian for each label (a row) and column. With no columns, it is the constants
/// alone.
/// A log probability p comes out as -log(1 - p), or a few wild ones would decide the calibration.
struct Bayes {
  static constexpr std::string_view kind = "bayes";
  Matrix means, precisions;
  Vector constants;

  Matrix apply(const Matrix& x) const;
  Index outputs(Index inputs) const;
  void fields(auto&& field) {
    field("means", means);
    field("precisions", precisions);
    field("constants", constants);
  }
};

/// Splits on one column at a time, down to a leaf.
struct Tree {
  static constexpr std::string_view kind = "tree";
  /// Nodes are in depth-first order, so the branch for "at most the threshold" is the next node.
  Indices columns;  ///< -1 for a leaf
  Indices links;    ///< the node of the other branch, or the leaf's number
  std::vector<float> thresholds;
  std::vector<Bayes> leaves;

  Matrix apply(const Matrix& x) const;
  Index outputs(Index inputs) const;
  void fields(auto&& field) {
    field("columns", columns);
    field("links", links);
    field("thresholds", thresholds);
    field("leaves", leaves);
  }
};

using Stage = std::variant<Scale, Linear, Rectify, Softmax, SquareRoot, Logarithm, Pick, Kernel, Neighbours,
                           Bayes, Tree>;
using Stages = std::vector<Stage>;

Matrix run(std::span<const Stage> stages, Matrix x);

/// The squared distance from each row of a to each row of b.
Matrix squared_distances(const MatrixView& a, const MatrixView& b);

/// Each row less the log of the sum of its exponentials.
Matrix log_softmax(Matrix scores);

/// A softmax over each row if the labels are exclusive, and else a logistic function of each score.
Matrix probabilities_of(Matrix scores, bool exclusive);

}  // namespace earmark::learn
