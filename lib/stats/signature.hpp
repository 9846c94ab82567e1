#pragma once

#include <utility>

#include "stimforge/core/random.hpp"
#include "stimforge/stats/correlation.hpp"
#include "stimforge/stats/factor.hpp"

namespace stimforge::analysis {

/// What any observer, living or not, did with each stimulus.
struct Signature {
  Values accuracy;
  /// The same from two halves of the trials, for each of several splits. A noiseless model has none.
  std::vector<std::pair<Values, Values>> halves;
};

/// How signatures are compared: stimulus by stimulus, or by the means of conditions.
struct Level {
  const Factor* conditions = nullptr;
  Correlation method = Correlation::pearson;

  /// What is compared, from a value for every stimulus: those of `stimuli`, or their mean in each condition.
  [[nodiscard]] Values points(const Values& values, const Indices& stimuli) const;
};

/// The mean over splits of the Spearman-Brown corrected correlation; 1 for a noiseless signature.
double reliability(const Signature& signature, const Level& level = {});
/// The same on these stimuli alone, which may repeat.
double reliability(const Signature& signature, const Level& level, const Indices& stimuli);

/// Bootstrap draws resample the stimuli, and recompute condition means and reliabilities.
struct Resampling {
  int draws = 0;
  /// Shuffles of the control, for the null distribution of the explained fraction.
  int permutations = 0;
  Random random{0};
};

struct Estimate {
  double value = undefined;
  Spread spread = {};
};

/// Nothing here is clipped, so a corrected value can exceed 1.
struct SharedVariance {
  /// Stimuli or conditions.
  int points = 0;
  double r = undefined;
  double p = undefined;
  double reliability_a = undefined;
  double reliability_b = undefined;
  double r_corrected = undefined;
  Estimate raw;
  Estimate corrected;
};
/// Over the stimuli that both have.
SharedVariance shared_variance(const Signature& a, const Signature& b, const Level& level = {},
                               const Resampling& resampling = {});

/// Something that might account for what two observers share: a model's signature, a feature, or the
/// indicator columns of a category.
struct Control {
  std::vector<Values> columns;
  double reliability = 1;
};

/// Judged on all stimuli, so that a few without trials cannot make a constant control seem to vary.
bool varies(const Control& control, const Level& level);

struct ExplainedVariance {
  double r = undefined;
  double partial_r = undefined;
  /// 1 - partial_r² / r².
  Estimate fraction;
  /// The same after correcting each correlation for noise.
  Estimate corrected_fraction;
  /// The fraction with the control shuffled, and the share of shuffles that explain as much.
  Spread null;
  double null_p = undefined;
};
/// Undefined, in the bootstrap too, for a control that is constant at this level.
ExplainedVariance explained_variance(const Signature& a, const Signature& b, const Control& control,
                                     const Level& level = {}, const Resampling& resampling = {});

}  // namespace stimforge::analysis
