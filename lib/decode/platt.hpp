#pragma once

#include "stimforge/stats/values.hpp"

namespace stimforge::analysis {

/// p = 1 / (1 + exp(a f + b))
struct Sigmoid {
  double a = 0;
  double b = 0;

  [[nodiscard]] double log_probability(double decision) const;
};

/// Platt's fit to decision values and their targets of ±1, with his smoothed targets.
Sigmoid fit_platt(ValueView decisions, ValueView targets);

}  // namespace stimforge::analysis
