#pragma once

#include <string>

#include "stimforge/stats/values.hpp"

namespace stimforge::analysis {

enum class Correlation { pearson, spearman };
const std::vector<std::string>& correlation_names();

/// Over the pairs that have both values. Undefined for fewer than three, or if either side is constant.
double correlate(ValueView a, ValueView b, Correlation method = Correlation::pearson);
/// The same by Pearson, with each pair counted as often as `counts` says. It copies nothing, which suits a
/// bootstrap.
double correlate_counted(ValueView a, ValueView b, ValueView counts);
double correlation_p(double r, std::size_t pairs);

/// The reliability of the whole, from the correlation of its halves. It stops at -1, where the formula
/// would run on to minus infinity and let one split outweigh all the others.
double spearman_brown(double r);
/// r / √(ρa ρb), not clipped. Undefined unless both reliabilities are positive.
double correct_for_noise(double r, double reliability_a, double reliability_b);

/// How two variables correlate, and how much of that runs through some controls.
struct PartialCorrelation {
  double r = undefined;
  /// The squared multiple correlation of each variable with the controls.
  double a_explained = undefined;
  double b_explained = undefined;
  /// The part of r that the controls carry.
  double r_explained = undefined;

  /// The correlation of the residuals.
  [[nodiscard]] double partial() const;
  /// 1 - partial² / r², which can be negative.
  [[nodiscard]] double explained_fraction() const;
  /// As it would be without noise, given each variable's reliability.
  [[nodiscard]] PartialCorrelation corrected(double of_a, double of_b, double of_controls) const;
};

/// Regresses on the controls with an intercept, over the rows that have every value. Redundant controls are
/// harmless; if all are constant, the result is undefined.
PartialCorrelation partial_correlation(ValueView a, ValueView b, const std::vector<Values>& controls,
                                       Correlation method = Correlation::pearson);

}  // namespace stimforge::analysis
