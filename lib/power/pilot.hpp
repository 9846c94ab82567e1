#pragma once

#include "stimforge/behavior/trials.hpp"
#include "stimforge/power/simulation.hpp"

namespace stimforge::analysis::power {

/// A variance or covariance of units' true accuracies, as a pilot shows it.
struct Component {
  /// It is unbiased, and so may be below 0. It is undefined if the pilot cannot show it.
  double value = undefined;
  /// What trial noise would have added to it.
  double noise = 0;
  double freedom = 0;

  /// A true value that could have given this estimate.
  [[nodiscard]] double draw(Random& random) const;
};

/// Of one kind of unit; see Variances. The first two are defined only if both of the others are.
struct Components {
  Component mean = {};
  Component effect = {};
  Component within = {};
  Component across = {};
};

struct Pilot {
  std::string baseline;
  /// Empty if the pilot has only one.
  std::string condition;
  int observers = 0;
  int photos = 0;
  int trials = 0;
  /// In the baseline.
  double accuracy = undefined;
  /// The baseline less the other condition.
  Inference effect = {};
  std::array<Components, units.size()> components = {};
  /// Its layout and distractors. Every layout that pairs both photos and observers counts as crossed.
  Procedure procedure = {};
};

/// `baseline` is by default `full` or the first condition, and `condition` the only other one.
Pilot measure_pilot(const Trials& trials, const std::string& baseline, const std::string& condition);

}  // namespace stimforge::analysis::power
