#include "stimforge/decode/platt.hpp"

#include <algorithm>

namespace stimforge::analysis {
namespace {

/// The cross-entropy of a sigmoid, and Newton's step from it.
struct Appraisal {
  double loss = 0;
  Sigmoid step;
  /// The loss that the whole step would save if it were linear.
  double promise = 0;
};

Appraisal appraise(const Sigmoid& sigmoid, ValueView decisions, ValueView shares) {
  // The ridge keeps the step finite when all decision values are equal.
  constexpr double ridge = 1e-9;
  Appraisal result;
  Sigmoid gradient;
  double aa = ridge;
  double ab = 0;
  double bb = ridge;
  for (std::size_t i = 0; i < decisions.size(); ++i) {
    const double f = decisions[i];
    const double exponent = sigmoid.a * f + sigmoid.b;
    const double small = std::exp(-std::abs(exponent));
    const double p = (exponent > 0 ? small : 1) / (1 + small);
    result.loss += std::max(exponent, 0.0) + std::log1p(small) - (1 - shares[i]) * exponent;
    gradient.a += f * (shares[i] - p);
    gradient.b += shares[i] - p;
    aa += f * f * p * (1 - p);
    ab += f * p * (1 - p);
    bb += p * (1 - p);
  }
  const double determinant = aa * bb - ab * ab;
  result.step = {(ab * gradient.b - bb * gradient.a) / determinant,
                 (ab * gradient.a - aa * gradient.b) / determinant};
  result.promise = -(gradient.a * result.step.a + gradient.b * result.step.b);
  return result;
}

}  // namespace

double Sigmoid::log_probability(double decision) const {
  const double exponent = a * decision + b;
  return -std::max(exponent, 0.0) - std::log1p(std::exp(-std::abs(exponent)));
}

Sigmoid fit_platt(ValueView decisions, ValueView targets) {
  const double positives = std::ranges::count(targets, 1.0);
  const double negatives = targets.size() - positives;
  Values shares(targets.size());
  std::ranges::transform(targets, shares.begin(), [&](double target) {
    return target > 0 ? (positives + 1) / (positives + 2) : 1 / (negatives + 2);
  });

  Sigmoid sigmoid{0, std::log((negatives + 1) / (positives + 1))};
  // Values that differ by no more than the solver's own error hold nothing to calibrate.
  if (!(standard_deviation(decisions) > 1e-4)) return sigmoid;
  Appraisal current = appraise(sigmoid, decisions, shares);
  double length = 1;
  for (int attempt = 0; attempt < 200 && length * current.promise > 1e-10; ++attempt) {
    const Sigmoid moved{sigmoid.a + length * current.step.a, sigmoid.b + length * current.step.b};
    const Appraisal next = appraise(moved, decisions, shares);
    if (next.loss < current.loss - 1e-4 * length * current.promise) {
      sigmoid = moved;
      current = next;
      length = 1;
    } else {
      length /= 2;
    }
  }
  return sigmoid;
}

}  // namespace stimforge::analysis
