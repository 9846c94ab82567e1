// The method of multipliers, with semismooth Newton steps. A row's force is its dual weight: between 0 and
// the cost, and growing with its shortfall from the margin at a rate, the stiffness, that rises from round to
// round. Only rows whose force is strictly inside those bounds have curvature, and they soon become few.

#include "stimforge/decode/svm_primal.hpp"

#include <algorithm>
#include <numeric>

#include "stimforge/core/error.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge::analysis {
namespace {

/// The largest violation of optimality that is left, in units of the decision value.
constexpr double tolerance = 1e-7;
constexpr double stiffening = 4;
/// Times the cost.
constexpr double greatest_stiffness = 1e5;
constexpr int most_steps = 5000;

STIMFORGE_VECTORISED double inner(const double* a, const double* b, int count) {
  double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(32)
  for (int i = 0; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

STIMFORGE_VECTORISED void add_multiple(double factor, const double* row, int count, double* __restrict sum) {
  for (int i = 0; i < count; ++i) sum[i] += factor * row[i];
}

struct Pull {
  double force;
  /// The squared changes of the rows that have curvature.
  double curvature;
};

/// Along a step that changes the margins by `changes`, once it has taken `slack` times them off the strains.
STIMFORGE_VECTORISED Pull pull_along(const Values& strains, const Values& changes, double slack,
                                     double cost) {
  double force = 0;
  double curvature = 0;
#pragma omp simd reduction(+ : force, curvature)
  for (std::size_t i = 0; i < strains.size(); ++i) {
    const double strain = strains[i] - slack * changes[i];
    const double bounded = std::min(std::max(strain, 0.0), cost);
    force += changes[i] * bounded;
    curvature += bounded == strain ? changes[i] * changes[i] : 0;
  }
  return {force, curvature};
}

class Solver {
 public:
  Solver(const Matrix& features, ValueView targets, double cost)
      : rows_(features.rows(), features.cols() + 1),
        cost_(cost),
        stiffness_(cost),
        weights_(RowVector::Zero(rows_.cols())),
        pulled_(weights_),
        curved_gram_(Matrix::Zero(rows_.cols(), rows_.cols())),
        margins_(targets.size()),
        multipliers_(margins_),
        strains_(margins_),
        forces_(margins_),
        curved_(targets.size()) {
    for (int i = 0; i < rows_.rows(); ++i) rows_.row(i) << features.row(i) * targets[i], targets[i];
  }

  /// The weights, without the bias.
  Values solve() {
    Values changes(margins_.size());
    for (int step = 0; step < most_steps; ++step) {
      const double violation = update_forces();
      const RowVector direction = newton_direction();
      double reach = 0;
      for (int i = 0; i < rows_.rows(); ++i) {
        changes[i] = inner(rows_.row(i).data(), direction.data(), rows_.cols());
        reach = std::max(reach, std::abs(changes[i]));
      }
      const double length = best_length(direction, changes);
      weights_ += length * direction;
      add_multiple(length, changes.data(), changes.size(), margins_.data());
      if (reach > std::max(violation, tolerance)) continue;
      if (violation < tolerance) return {weights_.begin(), weights_.end() - 1};
      update_forces();
      multipliers_ = forces_;
      stiffness_ = std::min(stiffening * stiffness_, greatest_stiffness * cost_);
    }
    fail("the SVM did not converge with a cost of {}; use a lower one", cost_);
  }

 private:
  /// Returns how far the forces are from the multipliers, as a margin.
  double update_forces() {
    Indices entered;
    Indices left;
    double violation = 0;
    for (int i = 0; i < rows_.rows(); ++i) {
      strains_[i] = multipliers_[i] + stiffness_ * (1 - margins_[i]);
      const double force = std::clamp(strains_[i], 0.0, cost_);
      if (force != forces_[i])
        add_multiple(force - forces_[i], rows_.row(i).data(), rows_.cols(), pulled_.data());
      forces_[i] = force;
      const bool curved = force == strains_[i];
      if (curved != curved_[i]) (curved ? entered : left).push_back(i);
      curved_[i] = curved;
      violation = std::max(violation, std::abs(force - multipliers_[i]));
    }
    if (!entered.empty()) curved_gram_ += column_gram(pick_rows(rows_, entered));
    if (!left.empty()) curved_gram_ -= column_gram(pick_rows(rows_, left));
    return violation / stiffness_;
  }

  /// The bias is not penalised.
  static RowVector without_bias(RowVector weights) {
    weights.tail(1).setZero();
    return weights;
  }

  [[nodiscard]] RowVector newton_direction() const {
    Matrix hessian = stiffness_ * curved_gram_;
    hessian.diagonal().head(rows_.cols() - 1).array() += 1;
    // Without a curved row, nothing else would hold the bias.
    hessian.diagonal().tail(1).array() += stiffness_ / 1000;
    return solve_positive_definite(std::move(hessian), pulled_ - without_bias(weights_));
  }

  /// The objective's slope along a step is piecewise linear and rising, so Newton's method finds its zero.
  [[nodiscard]] double best_length(const RowVector& direction, const Values& changes) const {
    const RowVector penalised = without_bias(direction);
    const double start = (pulled_ - without_bias(weights_)).dot(direction);
    double low = 0;
    double high = std::numeric_limits<double>::infinity();
    double length = 1;
    for (int attempt = 0; attempt < 50; ++attempt) {
      const Pull pull = pull_along(strains_, changes, length * stiffness_, cost_);
      const double slope = penalised.dot(weights_) + length * penalised.squaredNorm() - pull.force;
      if (std::abs(slope) <= start / 100) break;
      (slope < 0 ? low : high) = length;
      length -= slope / (penalised.squaredNorm() + stiffness_ * pull.curvature);
      if (!(length > low && length < high)) length = std::isinf(high) ? 2 * low : std::midpoint(low, high);
    }
    return length;
  }

  /// The features and a 1, times the target.
  Matrix rows_;
  double cost_;
  double stiffness_;
  /// The last is the bias.
  RowVector weights_;
  /// The sum of the rows, each times its force.
  RowVector pulled_;
  Matrix curved_gram_;
  Values margins_;
  Values multipliers_;
  /// The forces before they are bounded.
  Values strains_;
  Values forces_;
  std::vector<bool> curved_;
};

/// The hinge loss is least between two of the biases that put a row on its margin. The middle is what the
/// dual solver takes too.
double best_bias(const Matrix& features, ValueView targets, const Values& weights) {
  Values biases(targets.size());
  for (int i = 0; i < features.rows(); ++i)
    biases[i] = targets[i] - inner(features.row(i).data(), weights.data(), weights.size());
  const auto above = biases.begin() + std::ranges::count(targets, 1.0);
  std::ranges::nth_element(biases, above);
  return std::midpoint(*std::max_element(biases.begin(), above), *above);
}

}  // namespace

Machine solve_svm_primal(const Matrix& features, ValueView targets, double cost) {
  check_both_classes(targets);
  Values weights = Solver(features, targets, cost).solve();
  const double bias = best_bias(features, targets, weights);
  return {std::move(weights), bias};
}

}  // namespace stimforge::analysis
