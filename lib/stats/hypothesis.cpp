#include "stimforge/stats/hypothesis.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "stimforge/stats/distributions.hpp"
#include "stimforge/stats/parallel.hpp"

namespace stimforge::analysis {
namespace {

constexpr int lilliefors_simulations = 10'000;
/// Beyond this size, the null distribution of D√n no longer changes.
constexpr int largest_simulated_sample = 400;
constexpr int most_exact_differences = 50;

double distance_from_normal(Values sample) {
  std::ranges::sort(sample);
  const double centre = mean(sample);
  const double spread = standard_deviation(sample);
  const double n = sample.size();
  if (n < 4 || spread == 0) return undefined;
  double distance = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const double expected = normal_cdf((sample[i] - centre) / spread);
    distance = std::max({distance, (i + 1) / n - expected, expected - i / n});
  }
  return distance;
}

double dallal_wilkinson(double distance, double n) {
  if (n > 100) {
    distance *= std::pow(n / 100, 0.49);
    n = 100;
  }
  return std::exp(-7.01256 * distance * distance * (n + 2.78019) +
                  2.99587 * distance * std::sqrt(n + 2.78019) - 0.122119 + 0.974598 / std::sqrt(n) +
                  1.67997 / n);
}

/// A study tests hundreds of samples of a few sizes.
Values remembered_null(int size, const Random& random) {
  constexpr std::size_t most_remembered = 16;
  thread_local std::map<std::pair<int, std::uint64_t>, Values> nulls;
  const std::pair key(size, random.stream("identity").bits());
  if (const auto known = nulls.find(key); known != nulls.end()) return known->second;
  Values null = lilliefors_null(size, random);
  if (nulls.size() >= most_remembered) nulls.clear();
  return nulls[key] = std::move(null);
}

Values differences(ValueView a, ValueView b) {
  Values result;
  for (const int i : defined_in_both(a, b)) result.push_back(a[i] - b[i]);
  return result;
}

TestResult t_result(std::string name, double difference, double error, double freedom, int count) {
  const double t = error > 0 ? difference / error : undefined;
  return {std::move(name), t, freedom, undefined, two_sided_t_p(t, freedom), count};
}

/// The share of sign patterns whose smaller rank sum is at most `smaller_sum`.
double exact_signed_rank_p(const Values& ranks, double smaller_sum) {
  // Doubled, mid-ranks are whole.
  Values chance(std::lround(2 * smaller_sum) + 1);
  chance[0] = 1;
  for (const double rank : ranks) {
    const auto step = std::lround(2 * rank);
    for (auto sum = std::ssize(chance) - 1; sum >= 0; --sum) {
      chance[sum] = (chance[sum] + (sum >= step ? chance[sum - step] : 0)) / 2;
    }
  }
  return std::min(1.0, 2 * std::reduce(chance.begin(), chance.end()));
}

struct GroupMoments {
  explicit GroupMoments(ValueView sample)
      : n(std::ranges::count_if(sample, defined)),
        centre(mean(sample)),
        variance(std::pow(standard_deviation(sample), 2)) {}
  double n;
  double centre;
  double variance;
};

}  // namespace

Values lilliefors_null(int size, const Random& random) {
  return map_in_parallel(lilliefors_simulations, [&](int simulation) {
    std::vector<float> sample(size);
    random.stream(simulation).fill_normal(sample);
    return distance_from_normal({sample.begin(), sample.end()});
  });
}

Normality lilliefors(ValueView sample, const Random& random) {
  const Values values = defined_only(sample);
  const int n = values.size();
  const double distance = distance_from_normal(values);
  if (!defined(distance)) return {};
  if (const double p = dallal_wilkinson(distance, n); p < 0.1) return {distance, p};

  const int size = std::min(n, largest_simulated_sample);
  const double scaled = distance * std::sqrt(static_cast<double>(n) / size);
  const auto beyond =
      std::ranges::count_if(remembered_null(size, random), [&](double d) { return d >= scaled; });
  return {distance, (beyond + 1.0) / (lilliefors_simulations + 1)};
}

TestResult paired_t_test(ValueView a, ValueView b) {
  const Values d = differences(a, b);
  return t_result("paired t", mean(d), standard_error(d), d.size() - 1.0, d.size());
}

TestResult pooled_t_test(ValueView a, ValueView b) {
  const GroupMoments x(a);
  const GroupMoments y(b);
  const double freedom = x.n + y.n - 2;
  const double variance = ((x.n - 1) * x.variance + (y.n - 1) * y.variance) / freedom;
  return t_result("unpaired t", x.centre - y.centre, std::sqrt(variance * (1 / x.n + 1 / y.n)), freedom,
                  x.n + y.n);
}

TestResult welch_t_test(ValueView a, ValueView b) {
  const GroupMoments x(a);
  const GroupMoments y(b);
  const double u = x.variance / x.n;
  const double v = y.variance / y.n;
  return t_result("Welch t", x.centre - y.centre, std::sqrt(u + v),
                  (u + v) * (u + v) / (u * u / (x.n - 1) + v * v / (y.n - 1)), x.n + y.n);
}

TestResult signed_rank_test(ValueView a, ValueView b) {
  Values d = differences(a, b);
  std::erase_if(d, [](double value) { return round_for_ranking(value) == 0; });
  TestResult result{.name = "signed rank", .count = static_cast<int>(d.size())};
  if (d.empty()) return result;

  Values sizes(d.size());
  std::ranges::transform(d, sizes.begin(), [](double value) { return std::abs(value); });
  const Ranks ranked = mid_ranks(sizes);
  double positive = 0;
  for (std::size_t i = 0; i < d.size(); ++i) positive += d[i] > 0 ? ranked.ranks[i] : 0;
  const double n = d.size();
  result.statistic = std::min(positive, n * (n + 1) / 2 - positive);
  result.z =
      (result.statistic - n * (n + 1) / 4) / std::sqrt(n * (n + 1) * (2 * n + 1) / 24 - ranked.tie_term / 48);
  result.p = n <= most_exact_differences ? exact_signed_rank_p(ranked.ranks, result.statistic)
                                         : two_sided_normal_p(result.z);
  return result;
}

TestResult rank_sum_test(ValueView a, ValueView b, bool correct_ties) {
  Values all = defined_only(a);
  const double first = all.size();
  std::ranges::copy(defined_only(b), std::back_inserter(all));
  const double total = all.size();
  const Ranks ranked = mid_ranks(all);
  const double sum = std::reduce(ranked.ranks.begin(), ranked.ranks.begin() + std::lround(first));
  const double ties = correct_ties ? ranked.tie_term / (total * (total - 1)) : 0;
  const double variance = first * (total - first) / 12 * (total + 1 - ties);
  const double z = variance > 0 ? (sum - first * (total + 1) / 2) / std::sqrt(variance) : undefined;
  return {"rank sum", sum - first * (first + 1) / 2, undefined,
          z,          two_sided_normal_p(z),         static_cast<int>(total)};
}

GatedTest normality_gated_test(ValueView a, ValueView b, const TestOptions& options, const Random& random) {
  const Values x = options.paired ? pick(a, defined_in_both(a, b)) : defined_only(a);
  const Values y = options.paired ? pick(b, defined_in_both(a, b)) : defined_only(b);
  const Normality first = lilliefors(x, random);
  const Normality second = lilliefors(y, random);
  const bool normal = first.p >= significance_level && second.p >= significance_level;
  const auto test = [&] {
    if (options.paired) return normal ? paired_t_test(x, y) : signed_rank_test(x, y);
    if (!normal) return rank_sum_test(x, y, options.correct_ties);
    return options.welch ? welch_t_test(x, y) : pooled_t_test(x, y);
  };
  return {mean(x) - mean(y), options.paired ? standard_deviation(differences(x, y)) : undefined, first,
          second, test()};
}

Values holm(ValueView p) {
  Indices order = indices_where(p.size(), [&](int index) { return defined(p[index]); });
  std::ranges::sort(order, {}, [&](int index) { return p[index]; });
  Values corrected(p.size(), undefined);
  double floor = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    floor = std::clamp(p[order[rank]] * (order.size() - rank), floor, 1.0);
    corrected[order[rank]] = floor;
  }
  return corrected;
}

}  // namespace stimforge::analysis
