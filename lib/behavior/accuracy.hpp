#pragma once

#include "stimforge/behavior/trial_options.hpp"
#include "stimforge/behavior/trials.hpp"
#include "stimforge/core/random.hpp"
#include "stimforge/stats/matrix.hpp"
#include "stimforge/stats/signature.hpp"

namespace stimforge::analysis {

const Texts& average_names();

/// I1; undefined for a stimulus without trials.
Values stimulus_accuracy(const Trials& trials, Average average = Average::cells);
/// I1 with its noise, and with the I1 of both halves of each stimulus's trials for each of `splits` random
/// splits.
Signature behavioral_signature(const Trials& trials, Average average, int splits, const Random& random);

/// Split-half reliability when each stimulus keeps only so many of its trials.
struct TrialReliability {
  /// The mean over stimuli, some of which may have fewer than others.
  double trials = 0;
  /// Over the splits.
  Spread reliability = {};
};
/// At a few numbers of trials. The last has them all, and is that of `signature`.
std::vector<TrialReliability> reliability_by_trials(const Trials& trials, const Signature& signature,
                                                    Average average, Correlation method,
                                                    const Random& random);

/// The share correct of each stimulus against each distractor; undefined where they never met.
Matrix pair_accuracy(const Trials& trials);

struct Tally {
  int trials = 0;
  int correct = 0;

  void add(const Trial& trial) {
    ++trials;
    correct += trial.correct ? 1 : 0;
  }
  [[nodiscard]] double share() const {
    return trials > 0 ? static_cast<double>(correct) / trials : undefined;
  }
  [[nodiscard]] double standard_error() const { return std::sqrt(share() * (1 - share()) / (trials - 1)); }
};
std::vector<Tally> tally_by_stimulus(const Trials& trials);
std::vector<Tally> tally_by_observer(const Trials& trials);
Tally tally_all(const Trials& trials);

/// C1: the mean of I1 in each condition, and its standard error over stimuli.
struct ConditionAccuracy {
  Values accuracy;
  Values error;
  Indices stimuli;
};
ConditionAccuracy condition_accuracy(ValueView stimulus_accuracy, const Factor& condition);

}  // namespace stimforge::analysis
