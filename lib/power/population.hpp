#pragma once

#include <array>

#include "stimforge/power/request.hpp"

// The truth that a simulated study samples from: two conditions, and how photos and observers differ in them.

namespace stimforge::analysis::power {

/// What is sampled. A meeting is one observer with one photo.
enum Unit : std::size_t { photo, observer, meeting };
constexpr std::array units = {photo, observer, meeting};

/// How units of one kind differ.
struct Variances {
  /// Of their mean over both conditions.
  double mean = 0;
  /// Of their difference between the conditions.
  double effect = 0;

  /// The variance within one condition.
  [[nodiscard]] double within() const { return mean + effect / 4; }
  /// The covariance of the two conditions.
  [[nodiscard]] double across() const { return mean - effect / 4; }
  static Variances from(double within, double across) {
    return {(within + across) / 2, 2 * (within - across)};
  }
};

/// In terms of true accuracy, which has no trial noise in it.
struct Population {
  /// In the baseline, and in the other condition.
  std::array<double, 2> accuracy = {};
  std::array<Variances, units.size()> variances = {};

  [[nodiscard]] double effect() const { return accuracy[0] - accuracy[1]; }
  /// By its place among sd_names().
  [[nodiscard]] double sd(std::size_t place) const;
};

/// The same as a probit model. A trial is right if its condition's ease, plus a normal value for each unit
/// and one for its own noise, is above 0. The variances of these add up to 1.
struct Probit {
  std::array<double, 2> ease = {};
  std::array<Variances, units.size()> variances = {};

  [[nodiscard]] double noise_variance() const;
};

Population population_of(const Probit& model);
/// The model whose trials covary as the population's do. Accuracies are bounded, so there may be none, and
/// this is then a near one.
Probit probit_of(const Population& population);

/// What is assumed where nothing is known. Its variances shrink as the accuracies near 0 or 1.
Population usual_population(const std::array<double, 2>& accuracy);

}  // namespace stimforge::analysis::power
