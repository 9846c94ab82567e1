#include "stimforge/core/error.hpp"
#include "stimforge/decode/svm_line.hpp"
#include "stimforge/decode/svm_solver.hpp"

namespace stimforge::analysis {
namespace {

constexpr int most_primal_steps = 2000;

struct Machine {
  RowVector weights;
  double bias = 0;
};

/// Where the optimum would be if exactly these rows lay within the margin: a weighted ridge regression,
/// solved for the rows or the columns, whichever are fewer.
Machine optimum_for(const Matrix& features, ValueView stakes, const Indices& active) {
  const Values own = pick(stakes, active);
  const auto signed_stakes = RowVector::Map(own.data(), own.size());
  const RowVector roots = signed_stakes.cwiseAbs().cwiseSqrt();
  const RowVector shares = signed_stakes.cwiseAbs() / signed_stakes.cwiseAbs().sum();
  Matrix rows = pick_rows(features, active);
  const RowVector centre = times(shares, rows);
  const double level = shares.dot(signed_stakes.cwiseSign());
  for (int i = 0; i < rows.rows(); ++i) rows.row(i) = roots[i] * (rows.row(i) - centre);
  const RowVector targets = roots.array() * (signed_stakes.array().sign() - level);

  const bool wide = rows.rows() < rows.cols();
  Matrix system = wide ? row_gram(rows) : column_gram(rows);
  system.diagonal().array() += 1;
  const RowVector weights = wide ? RowVector(times(solve_positive_definite(std::move(system), targets), rows))
                                 : solve_positive_definite(std::move(system), times(targets, rows));
  return {weights, level - weights.dot(centre)};
}

RowVector decisions_of(const Machine& machine, const Matrix& features) {
  return times_transposed(machine.weights, features).array() + machine.bias;
}

}  // namespace

Values exact_decisions(const Matrix& features, ValueView stakes, const RowVector& start) {
  const int rows = features.rows();
  Machine machine{start.head(features.cols()), start[features.cols()]};
  RowVector decisions = decisions_of(machine, features);
  const auto within_margin = [&](const RowVector& values) {
    return indices_where(rows, [&](int i) { return stakes[i] * values[i] < std::abs(stakes[i]); });
  };
  for (int step = 0; step < most_primal_steps; ++step) {
    const Indices active = within_margin(decisions);
    const Machine goal = active.empty() ? Machine{RowVector::Zero(features.cols()), machine.bias}
                                        : optimum_for(features, stakes, active);
    const RowVector reached = decisions_of(goal, features);
    const RowVector change = reached - decisions;
    if (within_margin(reached) == active || change.cwiseAbs().maxCoeff() < 1e-10)
      return {reached.begin(), reached.end()};

    const RowVector direction = goal.weights - machine.weights;
    const double along = machine.weights.dot(direction);
    const double squared = direction.squaredNorm();
    const auto bend_at = [&](double length) {
      const Bend loss = loss_bend(stakes.data(), decisions.data(), change.data(), rows, length);
      return Bend{loss.slope + along + length * squared, loss.curvature + squared};
    };
    const double length = line_minimum(bend_at, bend_at(0).slope, 1, 1e-6);
    machine.weights += length * direction;
    machine.bias += length * (goal.bias - machine.bias);
    decisions += length * change;
  }
  fail("the SVM did not converge; use a lower cost");
}

}  // namespace stimforge::analysis
