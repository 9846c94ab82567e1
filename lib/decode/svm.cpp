#include "stimforge/decode/svm.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/decode/classes.hpp"
#include "stimforge/decode/scaler.hpp"
#include "stimforge/decode/svm_primal.hpp"

namespace stimforge::analysis {
namespace {

/// Otherwise the time would grow with the square of the number of folds.
constexpr int most_inner_folds = 5;

/// The dual takes time and memory with the square of the rows or worse, and the primal with the cube of the
/// columns.
bool suits_primal(const Matrix& features) {
  return features.rows() >= 1000 && features.rows() >= 8 * features.cols();
}

struct Machines {
  /// A column for each category.
  Matrix weights;
  Matrix test_decisions;
};

/// Standardised features, in the form that their solver takes.
class Trainer {
 public:
  Trainer(const Matrix& features, const Indices& train, double cost)
      : primal_(suits_primal(features)), cost_(cost) {
    if (!primal_ && features.rows() > max_svm_rows) {
      fail("{} stimuli are over the SVM's limit of {} for {} features; use ridge or logistic",
           features.rows(), max_svm_rows, features.cols());
    }
    data_ = primal_ ? Scaler(features, train).apply(features, first_indices(features.rows()))
                    : standardised_gram(features, train);
  }

  /// `targets` has a row for each training row. The dual solver starts from the rows `kept` of `earlier`, if
  /// any.
  [[nodiscard]] Machines train_and_test(const Partition& rows, const Matrix& targets,
                                        const Machines& earlier = {}, const Indices& kept = {}) const {
    const auto part = [&](const Indices& chosen) {
      return primal_ ? pick_rows(data_, chosen) : pick_cells(data_, chosen, rows.train);
    };
    const Matrix training = part(rows.train);
    Matrix weights(training.cols(), targets.cols());
    RowVector biases(targets.cols());
    for (int k = 0; k < targets.cols(); ++k) {
      const Values own = column_of(targets, k);
      const Machine machine =
          primal_ ? solve_svm_primal(training, own, cost_)
                  : solve_svm_dual(training, own, cost_,
                                   kept.empty() ? Values() : pick(column_of(earlier.weights, k), kept));
      std::ranges::copy(machine.weights, weights.col(k).begin());
      biases[k] = machine.bias;
    }
    Matrix decisions = times(part(rows.test), weights);
    decisions.rowwise() += biases;
    return {std::move(weights), std::move(decisions)};
  }

 private:
  bool primal_;
  double cost_;
  Matrix data_;
};

}  // namespace

SvmScores svm_scores(const Matrix& features, const Factor& category, const Folds& folds, int fold,
                     double cost, bool calibrate) {
  const Partition outer = hold_out(folds, fold);
  const Trainer trainer(features, outer.train, cost);
  const Matrix targets = signed_targets(category, outer.train);
  Machines whole = trainer.train_and_test(outer, targets);
  SvmScores result{std::move(whole.test_decisions), {}};
  if (!calibrate) return result;

  const Folds inner_folds = merge_folds(
      pick(folds, outer.train), {category.names, pick(category.codes, outer.train)}, most_inner_folds);
  Matrix unseen(targets.rows(), targets.cols());
  for (int inner_fold = 0; inner_fold < fold_count(inner_folds); ++inner_fold) {
    const Partition inner = hold_out(inner_folds, inner_fold);
    if (inner.test.empty()) continue;
    const Machines part =
        trainer.train_and_test({pick(outer.train, inner.train), pick(outer.train, inner.test)},
                               pick_rows(targets, inner.train), whole, inner.train);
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
