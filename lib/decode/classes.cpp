#include "stimforge/decode/classes.hpp"

#include <algorithm>
#include <utility>

#include "stimforge/core/error.hpp"

namespace stimforge::analysis {
namespace {

/// Scores that differ only by rounding error tie.
double hard_choice(double target, double distractor) {
  return target - distractor > 1e-10 * std::max(std::abs(target), std::abs(distractor)) ? 1 : 0;
}

double ratio_choice(double target, double distractor) {
  return target + distractor > 0 ? target / (target + distractor) : 0.5;
}

}  // namespace

void check_features(const Matrix& features, std::size_t stimuli) {
  if (std::cmp_not_equal(features.rows(), stimuli))
    fail("{} rows of features for {} stimuli", features.rows(), stimuli);
  // Quicker than testing each value. The readers refuse values large enough for the sum to overflow.
  if (!std::isfinite(features.sum())) fail("the features hold NaN or infinity");
}

Matrix signed_targets(const Factor& category, const Indices& rows) {
  Matrix targets = Matrix::Constant(rows.size(), category.levels(), -1);
  for (int i = 0; i < targets.rows(); ++i) targets(i, category.codes[rows[i]]) = 1;
  return targets;
}

Matrix softmax(Matrix logarithms) {
  for (auto row : logarithms.rowwise()) {
    const double highest = row.maxCoeff();
    for (double& value : row) value = std::exp(value - highest);
    row /= row.sum();
  }
  return logarithms;
}

const std::vector<std::string>& rule_names() {
  static const std::vector<std::string> names = {"ratio", "hard"};
  return names;
}

Matrix pair_accuracy(const Matrix& scores, const Indices& targets, Rule rule) {
  Matrix accuracy(scores.rows(), scores.cols());
  for (int row = 0; row < scores.rows(); ++row) {
    const double target = scores(row, targets[row]);
    for (int k = 0; k < scores.cols(); ++k) {
      accuracy(row, k) =
          rule == Rule::hard ? hard_choice(target, scores(row, k)) : ratio_choice(target, scores(row, k));
    }
    accuracy(row, targets[row]) = undefined;
  }
  return accuracy;
}

Values top1_accuracy(const Matrix& scores, const Indices& targets) {
  Values correct = row_means(pair_accuracy(scores, targets, Rule::hard));
  for (double& share : correct) share = std::floor(share);
  return correct;
}

}  // namespace stimforge::analysis
