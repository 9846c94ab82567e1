#pragma once

#include "stimforge/decode/folds.hpp"
#include "stimforge/decode/platt.hpp"
#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {

/// Unless the features are few, each thread holds the inner products of all rows, 8 bytes to a pair.
constexpr int max_svm_rows = 20'000;

struct SvmScores {
  /// For each row of the fold and each category: a probability if calibrated, else a decision value.
  Matrix scores;
  std::vector<Sigmoid> sigmoids;
};

/// One linear machine for each category against the rest, trained outside `fold` on standardised features.
/// Calibration holds out each of the other folds in turn, merged to five if there are more.
SvmScores svm_scores(const Matrix& features, const Factor& category, const Folds& folds, int fold,
                     double cost, bool calibrate);

}  // namespace stimforge::analysis
