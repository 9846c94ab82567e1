#pragma once

#include "stimforge/behavior/trials.hpp"

// Error consistency (Geirhos, Meding and Wichmann 2020): whether two observers are right and wrong on the
// same stimuli more often than their accuracies imply. Each pair is compared on the stimuli that both saw. An
// observer with several trials of a stimulus counts as right on it with that share.

namespace stimforge::analysis {

struct ErrorConsistency {
  /// κ in each condition, averaged over the pairs for which it is defined.
  Values by_condition;
  /// The mean of those, with its sign.
  double kappa = undefined;
  /// How many stimuli a pair shares in a condition, on average. With few, κ is pulled towards 0.
  double shared_stimuli = undefined;
};

/// Beyond twice this many observers, each is paired with only this many others.
constexpr int most_partners = 250;

/// Over the pairs of different observers: the ceiling for a model.
ErrorConsistency error_consistency(const Trials& trials);
/// Over the pairs with one observer from each side. Both must be on the same stimuli.
ErrorConsistency error_consistency(const Trials& first, const Trials& second);
/// Of each observer with a model, given its chance of being right on each stimulus.
ErrorConsistency error_consistency(const Trials& trials, ValueView model_accuracy);

/// Brain-Score's form: |κ| / ceiling, limited to 1.
double normalise_consistency(double kappa, double ceiling);

}  // namespace stimforge::analysis
