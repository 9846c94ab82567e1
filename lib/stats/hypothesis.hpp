#pragma once

#include <string>

#include "stimforge/core/random.hpp"
#include "stimforge/stats/values.hpp"

// All tests are two-sided. They skip undefined values, and the paired ones skip incomplete pairs.

namespace stimforge::analysis {

constexpr double significance_level = 0.05;

struct Normality {
  /// Lilliefors' D. Undefined for a constant sample, or one of fewer than four values.
  double distance = undefined;
  /// From Dallal and Wilkinson's formula where that gives less than 0.1, and otherwise by simulation.
  double p = undefined;
};
Normality lilliefors(ValueView sample, const Random& random);
/// D of many normal samples of this size.
Values lilliefors_null(int size, const Random& random);

struct TestResult {
  std::string name;
  /// t; or W, the smaller signed-rank sum; or U of the first sample.
  double statistic = undefined;
  double degrees_of_freedom = undefined;
  double z = undefined;
  double p = undefined;
  /// The values, pairs or non-zero differences that took part.
  int count = 0;
};

TestResult paired_t_test(ValueView a, ValueView b);
TestResult pooled_t_test(ValueView a, ValueView b);
TestResult welch_t_test(ValueView a, ValueView b);
/// p is exact for up to 50 non-zero differences.
TestResult signed_rank_test(ValueView a, ValueView b);
TestResult rank_sum_test(ValueView a, ValueView b, bool correct_ties = true);

struct TestOptions {
  bool paired = false;
  bool welch = false;
  bool correct_ties = true;
};

struct GatedTest {
  double mean_difference = undefined;
  /// Of the paired differences.
  double sd_difference = undefined;
  Normality first;
  Normality second;
  TestResult test;
};
/// A t test if both samples pass Lilliefors' test, and a rank test otherwise.
GatedTest normality_gated_test(ValueView a, ValueView b, const TestOptions& options, const Random& random);

/// Holm's correction for the family of these p values.
Values holm(ValueView p);

}  // namespace stimforge::analysis
