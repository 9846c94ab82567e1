#include "stimforge/decode/svm.hpp"

#include "stimforge/decode/classes.hpp"
#include "stimforge/decode/svm_dual.hpp"

namespace stimforge::analysis {
namespace {

struct Machines {
  /// A column for each category.
  Matrix weights;
  Matrix test_decisions;
};

/// `targets` and `start` have a row for each training row.
Machines train_and_test(const Matrix& kernel, const Partition& rows, const Matrix& targets,
                        const Matrix& start, double cost) {
  const Matrix training_kernel = pick_cells(kernel, rows.train, rows.train);
  Matrix weights(targets.rows(), targets.cols());
  RowVector biases(targets.cols());
  for (int k = 0; k < targets.cols(); ++k) {
    const Machine machine = solve_svm_dual(training_kernel, column_of(targets, k), cost, column_of(start, k));
    std::ranges::copy(machine.weights, weights.col(k).begin());
    biases[k] = machine.bias;
  }
  Matrix decisions = times(pick_cells(kernel, rows.test, rows.train), weights);
  decisions.rowwise() += biases;
  return {std::move(weights), std::move(decisions)};
}

}  // namespace

SvmScores svm_scores(const Matrix& kernel, const Factor& category, const Folds& folds, int fold, double cost,
                     bool calibrate) {
  const Partition outer = hold_out(folds, fold);
  const Matrix targets = signed_targets(category, outer.train);
  Machines whole = train_and_test(kernel, outer, targets, Matrix::Zero(targets.rows(), targets.cols()), cost);
  SvmScores result{std::move(whole.test_decisions), {}};
  if (!calibrate) return result;

  const Folds inner_folds = pick(folds, outer.train);
  Matrix unseen(targets.rows(), targets.cols());
  for (int inner_fold = 0; inner_fold < fold_count(inner_folds); ++inner_fold) {
    const Partition inner = hold_out(inner_folds, inner_fold);
    if (inner.test.empty()) continue;
    const Machines part =
        train_and_test(kernel, {pick(outer.train, inner.train), pick(outer.train, inner.test)},
                       pick_rows(targets, inner.train), pick_rows(whole.weights, inner.train), cost);
    place_rows(part.test_decisions, inner.test, unseen);
  }
  for (int k = 0; k < targets.cols(); ++k) {
    const Sigmoid sigmoid = fit_platt(column_of(unseen, k), column_of(targets, k));
    for (double& score : result.scores.col(k)) score = sigmoid.log_probability(score);
    result.sigmoids.push_back(sigmoid);
  }
  result.scores = softmax(std::move(result.scores));
  return result;
}

}  // namespace stimforge::analysis
