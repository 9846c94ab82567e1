#pragma once

#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace stimforge::analysis {

using Values = std::vector<double>;
using ValueView = std::span<const double>;
using Indices = std::vector<int>;

/// What a result is when it has no value: zero variance, an empty cell. The summaries below skip it.
constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
inline bool defined(double value) { return !std::isnan(value); }

/// The limit on any count that a user sets: draws, splits, folds, sites.
constexpr int max_draws = 100'000;

class RunningMean {
 public:
  void add(double value) {
    if (!defined(value)) return;
    sum_ += value;
    ++count_;
  }
  [[nodiscard]] double value() const { return count_ > 0 ? sum_ / count_ : undefined; }
  [[nodiscard]] int count() const { return count_; }

 private:
  double sum_ = 0;
  int count_ = 0;
};

Values defined_only(ValueView values);
double mean(ValueView values);
/// With n - 1.
double standard_deviation(ValueView values);
double standard_error(ValueView values);
/// Interpolated linearly; 0 gives the least value and 1 the greatest.
double quantile(ValueView values, double share);
inline double median(ValueView values) { return quantile(values, 0.5); }

/// Whether a spread is more than the rounding error of values of that size.
inline bool is_real_spread(double spread, double size) { return spread > 1e-12 * std::abs(size); }

/// How a statistic varies over repeated draws.
struct Spread {
  double mean = undefined;
  double sd = undefined;
  /// The middle 95%.
  double low = undefined;
  double high = undefined;
  double least = undefined;
  double greatest = undefined;
  /// Those in which the statistic was defined.
  int draws = 0;
};
Spread spread_of(ValueView values);

struct Ranks {
  /// From 1; ties share their mid-rank.
  Values ranks;
  /// The sum of t³ - t over groups of t ties.
  double tie_term = 0;
};
/// Values equal to 12 decimals tie, so that equal fractions do.
Ranks mid_ranks(ValueView values);
double round_for_ranking(double value);

/// 0, 1, ..., count - 1.
Indices first_indices(std::size_t count);
/// At most `steps` whole numbers from `least` to `most`, evenly spaced in their logarithm.
Indices geometric_steps(int least, int most, int steps);

template <typename Items>
auto pick(const Items& items, const Indices& indices) {
  std::vector<typename Items::value_type> picked;
  picked.reserve(indices.size());
  for (const int index : indices) picked.push_back(items[index]);
  return picked;
}

/// The indices below `count` that pass `test`.
template <typename Test>
Indices indices_where(std::size_t count, const Test& test) {
  Indices passed;
  for (int index = 0; index < static_cast<int>(count); ++index) {
    if (test(index)) passed.push_back(index);
  }
  return passed;
}

/// Throws if their lengths differ.
void check_paired(ValueView a, ValueView b);
/// Where both have a value.
Indices defined_in_both(ValueView a, ValueView b);

}  // namespace stimforge::analysis
