#pragma once

#include "stimforge/decode/recording.hpp"
#include "stimforge/decode/ridge.hpp"

// How well a model's features match neural responses. Both have a row for each stimulus.

namespace stimforge::analysis {

/// PLS2, centred and unscaled, each weight vector the exact leading singular vector. It stops early if
/// nothing is left to explain.
LinearModel fit_pls(Matrix features, Matrix targets, int components);

enum class Regression { pls, ridge };
const Texts& regression_names();

struct PredictivityOptions {
  Regression regression = Regression::pls;
  int components = 25;
  double penalty = 1;
};

/// Each split tests a tenth of each category's sources; or, with folds but no sources, there is a split for
/// each fold. With `apart_backgrounds`, stimuli that share a background with a tested one are not trained on.
std::vector<Partition> draw_predictivity_splits(const Labels& labels, int count, bool apart_backgrounds,
                                                const Random& random);

/// For each split, the median over sites of the correlation between predicted and measured test responses.
Values predictivity(const Matrix& features, const Matrix& responses, const std::vector<Partition>& splits,
                    const PredictivityOptions& options = {});

/// The median over sites of the split-half reliability, averaged over splits of the trials.
double predictivity_ceiling(const Matrix& responses, const TrialGroups& trials, int splits,
                            const Random& random);

enum class CeilingRule {
  /// r² / ρ
  variance,
  /// (r / ρ)²
  squared_ratio,
};
const Texts& ceiling_rule_names();
double normalise_predictivity(double r, double ceiling, CeilingRule rule = CeilingRule::variance);

double linear_cka(const Matrix& a, const Matrix& b);

}  // namespace stimforge::analysis
