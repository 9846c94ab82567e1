#pragma once

#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {

/// Its decision value is bias + Σ weights[i] v[i], where v is a row of the matrix that its solver took.
struct Machine {
  Values weights;
  double bias = 0;
};

/// Throws if all targets are alike.
void check_both_classes(ValueView targets);

/// Minimises ½‖w‖² + cost Σ hinge, with a free bias, given the rows' inner products and their targets of ±1.
/// The weights of a similar machine, as `start`, make it faster but do not change the optimum.
Machine solve_svm_dual(const Matrix& kernel, ValueView targets, double cost, Values start = {});

}  // namespace stimforge::analysis
