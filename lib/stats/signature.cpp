#include "stimforge/stats/signature.hpp"

#include <algorithm>

#include "stimforge/stats/parallel.hpp"
#include "stimforge/stats/resampling.hpp"

namespace stimforge::analysis {
namespace {

/// A level's points, on one choice of stimuli.
class Points {
 public:
  Points(const Level& level, const Indices& stimuli) : level_(level), stimuli_(stimuli) {}
  Values operator()(const Values& values) const { return level_.points(values, stimuli_); }
  std::vector<Values> operator()(const Control& control) const {
    std::vector<Values> columns;
    columns.reserve(control.columns.size());
    for (const Values& column : control.columns) columns.push_back((*this)(column));
    return columns;
  }

 private:
  const Level& level_;
  const Indices& stimuli_;
};

double correlation_on(const Signature& a, const Signature& b, const Level& level, const Indices& stimuli) {
  const Points points(level, stimuli);
  return correlate(points(a.accuracy), points(b.accuracy), level.method);
}

/// The spread of an undefined estimate would only measure the resampling.
Estimate estimate(const Indices& stimuli, const Resampling& resampling,
                  const std::function<double(const Indices&)>& statistic) {
  const double value = statistic(stimuli);
  return {value, bootstrap(stimuli, defined(value) ? resampling.draws : 0, resampling.random, statistic)};
}

Values permutation_null(const Values& a, const Values& b, const std::vector<Values>& controls,
                        Correlation method, const Resampling& resampling) {
  const Indices rows = defined_in_both(a, b);
  return map_in_parallel(resampling.permutations, [&](int permutation) {
    Indices order = rows;
    resampling.random.stream("permutations").stream(permutation).shuffle(order);
    std::vector<Values> shuffled;
    shuffled.reserve(controls.size());
    for (const Values& column : controls) shuffled.push_back(pick(column, order));
    return partial_correlation(pick(a, rows), pick(b, rows), shuffled, method).explained_fraction();
  });
}

}  // namespace

Values Level::points(const Values& values, const Indices& stimuli) const {
  return conditions != nullptr ? conditions->means(values, stimuli) : pick(values, stimuli);
}

double reliability(const Signature& signature, const Level& level) {
  return reliability(signature, level, first_indices(signature.accuracy.size()));
}

double reliability(const Signature& signature, const Level& level, const Indices& stimuli) {
  if (signature.halves.empty()) return 1;
  const Points points(level, stimuli);
  const bool by_counts = level.conditions == nullptr && level.method == Correlation::pearson;
  Values counts(signature.halves.front().first.size());
  for (const int stimulus : stimuli) ++counts[stimulus];
  RunningMean result;
  for (const auto& [first, second] : signature.halves) {
    result.add(spearman_brown(by_counts ? correlate_counted(first, second, counts)
                                        : correlate(points(first), points(second), level.method)));
  }
  return result.value();
}

SharedVariance shared_variance(const Signature& a, const Signature& b, const Level& level,
                               const Resampling& resampling) {
  const Indices common = defined_in_both(a.accuracy, b.accuracy);
  const auto corrected = [&](const Indices& stimuli) {
    return correct_for_noise(correlation_on(a, b, level, stimuli), reliability(a, level, stimuli),
                             reliability(b, level, stimuli));
  };
  SharedVariance result;
  result.points = defined_only(Points(level, common)(a.accuracy)).size();
  result.r = correlation_on(a, b, level, common);
  result.p = correlation_p(result.r, result.points);
  result.reliability_a = reliability(a, level, common);
  result.reliability_b = reliability(b, level, common);
  result.r_corrected = correct_for_noise(result.r, result.reliability_a, result.reliability_b);
  result.raw = estimate(common, resampling, [&](const Indices& drawn) {
    return std::pow(correlation_on(a, b, level, drawn), 2);
  });
  result.corrected =
      estimate(common, resampling, [&](const Indices& drawn) { return std::pow(corrected(drawn), 2); });
  return result;
}

bool varies(const Control& control, const Level& level) {
  return std::ranges::any_of(control.columns, [&](const Values& column) {
    return standard_deviation(level.conditions != nullptr ? level.conditions->means(column) : column) > 0;
  });
}

ExplainedVariance explained_variance(const Signature& a, const Signature& b, const Control& control,
                                     const Level& level, const Resampling& resampling) {
  const Indices common = defined_in_both(a.accuracy, b.accuracy);
  const auto partial_on = [&](const Indices& stimuli) {
    const Points points(level, stimuli);
    return partial_correlation(points(a.accuracy), points(b.accuracy), points(control), level.method);
  };
  const PartialCorrelation whole = partial_on(common);
  ExplainedVariance result;
  result.r = whole.r;
  if (!varies(control, level)) return result;

  result.partial_r = whole.partial();
  result.fraction = estimate(common, resampling,
                             [&](const Indices& drawn) { return partial_on(drawn).explained_fraction(); });
  result.corrected_fraction = estimate(common, resampling, [&](const Indices& drawn) {
    return partial_on(drawn)
        .corrected(reliability(a, level, drawn), reliability(b, level, drawn), control.reliability)
        .explained_fraction();
  });
  if (resampling.permutations > 0 && defined(result.fraction.value)) {
    const Points points(level, common);
    const Values null =
        permutation_null(points(a.accuracy), points(b.accuracy), points(control), level.method, resampling);
    result.null = spread_of(null);
    const auto as_much =
        std::ranges::count_if(null, [&](double value) { return value >= result.fraction.value; });
    result.null_p = (as_much + 1.0) / (result.null.draws + 1);
  }
  return result;
}

}  // namespace stimforge::analysis
