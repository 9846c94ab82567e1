#pragma once

#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {

/// Its decision value for x is bias + Σ weights[i] K(i, x).
struct Machine {
  Values weights;
  double bias = 0;
};

/// Minimises ½‖w‖² + cost Σ hinge, with a free bias, given the rows' inner products and their targets of ±1.
/// The weights of a similar machine, as `start`, make it faster but do not change the optimum.
Machine solve_svm_dual(const Matrix& kernel, ValueView targets, double cost, Values start = {});

}  // namespace stimforge::analysis
