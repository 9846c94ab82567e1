// Sequential minimal optimisation with second-order pair selection (Fan, Chen and Lin 2005), in terms of the
// signed weights: each lies between 0 and cost × target, and together they sum to 0. LIBSVM solves the same
// problem, but with scalar loops and no warm start; a cross-validated decoder needs thousands of machines.

#include "stimforge/decode/svm_dual.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>

#include "stimforge/core/error.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge::analysis {
namespace {

/// The largest violation of optimality that is left, in units of the decision value.
constexpr double tolerance = 1e-5;
constexpr double least_curvature = 1e-12;
constexpr double barred = 1e100;
constexpr int most_rounds = 100'000;

// A positive double orders as its bits do. With an index in the lowest bits, one integer maximum, which
// vectorises, finds both the best score and its place.
constexpr std::int64_t index_mask = (1 << 16) - 1;
inline std::int64_t keyed(double score, std::int64_t index) {
  return (std::bit_cast<std::int64_t>(score) & ~index_mask) | index;
}

struct Variables {
  explicit Variables(std::size_t count)
      : weight(count), upper(count), slope(count), diagonal(count), rise_bar(count), fall_bar(count) {}

  void set_weight(int i, double value, double cost) {
    weight[i] = value;
    rise_bar[i] = value < upper[i] ? 0 : barred;
    fall_bar[i] = value > upper[i] - cost ? 0 : barred;
  }
  [[nodiscard]] double as_riser(int i) const { return slope[i] - rise_bar[i]; }
  [[nodiscard]] double as_faller(int i) const { return slope[i] + fall_bar[i]; }

  Values weight;
  Values upper;
  /// Of the dual objective: the target minus the decision value without its bias.
  Values slope;
  Values diagonal;
  /// 0 if the weight can move that way, and otherwise so large that it is never chosen.
  Values rise_bar;
  Values fall_bar;
};

/// At the optimum, no weight that can rise has a steeper slope than one that can fall.
struct Extremes {
  explicit Extremes(const Variables& variables) {
    for (int i = 0; i < std::ssize(variables.weight); ++i) {
      if (variables.as_riser(i) > steepest) steepest = variables.as_riser(riser = i);
      flattest = std::min(flattest, variables.as_faller(i));
    }
  }
  int riser = 0;
  double steepest = -barred;
  double flattest = barred;
};

/// The weight whose fall, against the rise of `riser`, gains the most; -1 if no pair violates optimality.
STIMFORGE_VECTORISED int best_faller(const Variables& variables, int riser, const double* row) {
  const double* slope = variables.slope.data();
  const double* bar = variables.fall_bar.data();
  const double* diagonal = variables.diagonal.data();
  const double steepest = variables.as_riser(riser);
  const double own = diagonal[riser] + least_curvature;
  const std::int64_t count = variables.slope.size();
  std::int64_t best = 0;
  for (std::int64_t j = 0; j < count; ++j) {
    const double gap = steepest - slope[j] - bar[j];
    const double gain = gap * gap / std::abs(own + diagonal[j] - 2 * row[j]);
    best = std::max(best, keyed(gap > tolerance / 2 ? gain : 0, j));
  }
  return best > index_mask ? static_cast<int>(best & index_mask) : -1;
}

/// Updates the slopes for a step along one pair, and returns the steepest weight above `floor` that can rise.
STIMFORGE_VECTORISED int step_slopes(Variables& variables, const double* rising, const double* falling,
                                     double step, double floor) {
  double* __restrict slope = variables.slope.data();
  const double* bar = variables.rise_bar.data();
  const std::int64_t count = variables.slope.size();
  std::int64_t best = INT64_MIN;
  for (std::int64_t i = 0; i < count; ++i) {
    slope[i] -= step * (rising[i] - falling[i]);
    best = std::max(best, keyed(slope[i] - bar[i] - floor, i));
  }
  return static_cast<int>(best & index_mask);
}

void optimise_pairs(const Matrix& kernel, Variables& variables, double cost, int steps) {
  const Values& weight = variables.weight;
  for (int i = Extremes(variables).riser; steps-- > 0;) {
    const double* rising = kernel.row(i).data();
    const int j = best_faller(variables, i, rising);
    if (j < 0) return;
    const double curvature =
        std::max(variables.diagonal[i] + variables.diagonal[j] - 2 * rising[j], least_curvature);
    const double lower = variables.upper[j] - cost;
    const double headroom = variables.upper[i] - weight[i];
    const double depth = weight[j] - lower;
    const double step = std::min({(variables.slope[i] - variables.slope[j]) / curvature, headroom, depth});
    variables.set_weight(i, step == headroom ? variables.upper[i] : weight[i] + step, cost);
    variables.set_weight(j, step == depth ? lower : weight[j] - step, cost);
    // j can now rise, and its slope does not drop, so some score is positive.
    i = step_slopes(variables, rising, kernel.row(j).data(), step, variables.slope[j] - 1);
  }
}

STIMFORGE_VECTORISED void subtract_multiple(Values& values, double factor, const double* row) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= factor * row[i];
}

void move_weight(const Matrix& kernel, Variables& variables, int i, double weight, double cost) {
  if (weight != variables.weight[i])
    subtract_multiple(variables.slope, weight - variables.weight[i], kernel.row(i).data());
  variables.set_weight(i, weight, cost);
}

/// Most weights soon settle on a bound. A packed copy of the rest makes each step much cheaper.
void optimise_among(const Matrix& kernel, Variables& variables, const Indices& active, double cost) {
  Variables few(0);
  for (const auto member : {&Variables::weight, &Variables::upper, &Variables::slope, &Variables::diagonal,
                            &Variables::rise_bar, &Variables::fall_bar}) {
    few.*member = pick(variables.*member, active);
  }
  optimise_pairs(pick_cells(kernel, active, active), few, cost, 16 * active.size());
  for (std::size_t i = 0; i < active.size(); ++i)
    move_weight(kernel, variables, active[i], few.weight[i], cost);
}

/// Scales down the heavier side, so that the weights sum to 0.
void balance(Values& weights) {
  double positive = 0;
  double negative = 0;
  for (const double weight : weights) (weight > 0 ? positive : negative) += std::abs(weight);
  for (double& weight : weights) {
    if (weight != 0) weight *= std::min(positive, negative) / (weight > 0 ? positive : negative);
  }
}

double bias_of(const Variables& variables, const Extremes& extremes) {
  RunningMean on_margin;
  for (std::size_t i = 0; i < variables.weight.size(); ++i) {
    if (variables.rise_bar[i] + variables.fall_bar[i] == 0) on_margin.add(variables.slope[i]);
  }
  return on_margin.count() > 0 ? on_margin.value() : std::midpoint(extremes.steepest, extremes.flattest);
}

}  // namespace

void check_both_classes(ValueView targets) {
  if (std::abs(std::reduce(targets.begin(), targets.end())) == targets.size())
    fail("an SVM needs rows of both classes");
}

Machine solve_svm_dual(const Matrix& kernel, ValueView targets, double cost, Values start) {
  const int count = targets.size();
  if (count > index_mask) fail("the SVM takes at most {} rows", index_mask);
  check_both_classes(targets);
  start.resize(count);
  balance(start);
  Variables variables(count);
  std::ranges::copy(targets, variables.slope.begin());
  for (int i = 0; i < count; ++i) {
    variables.upper[i] = targets[i] > 0 ? cost : 0;
    variables.diagonal[i] = kernel(i, i);
    move_weight(kernel, variables, i, start[i], cost);
  }

  for (int round = 0; round < most_rounds; ++round) {
    const Extremes extremes(variables);
    if (extremes.steepest - extremes.flattest < tolerance)
      return {variables.weight, bias_of(variables, extremes)};
    const Indices active = indices_where(count, [&](int i) {
      return variables.as_riser(i) >= extremes.flattest || variables.as_faller(i) <= extremes.steepest;
    });
    if (2 * std::ssize(active) < count) {
      optimise_among(kernel, variables, active, cost);
    } else {
      optimise_pairs(kernel, variables, cost, count / 2);
    }
  }
  fail("the SVM did not converge with a cost of {}; use a lower one", cost);
}

}  // namespace stimforge::analysis
