#include "stimforge/stats/shared_variance.hpp"

#include <algorithm>

#include "stimforge/stats/hypothesis.hpp"
#include "stimforge/stats/parallel.hpp"
#include "stimforge/stats/unrelated.hpp"

namespace stimforge::analysis {
namespace {

constexpr int fewest_shared_points = 3;
constexpr int null_draws = 4999;

double corrected_r(const Moments& moments) { return correlation_in(moments.signal, 0, 1); }

/// From the share of paired draws in which the difference has the other sign.
double difference_p(const SampledMoments& first, const SampledMoments& second) {
  if (first.draws.size() != second.draws.size()) return undefined;
  Values differences(first.draws.size());
  for (std::size_t i = 0; i < differences.size(); ++i)
    differences[i] = corrected_r(first.draws[i]) - corrected_r(second.draws[i]);
  differences = defined_only(differences);
  const double above = share_as_great(differences, 0);
  for (double& difference : differences) difference = -difference;
  return defined(above) ? std::min(2 * std::min(above, share_as_great(differences, 0)), 1.0) : undefined;
}

}  // namespace

bool has_signal(const SampledMoments& moments, int signature) {
  return moments.signal_p[signature] < significance_level;
}

bool lacks_signal(const SampledMoments& moments, int signature) {
  return moments.signal_p[signature] >= significance_level;
}

SharedVariance shared_variance(const SampledMoments& moments, Direction direction) {
  SharedVariance result{moments.points};
  if (moments.points < fewest_shared_points) return result;
  const auto observed_r = [](const Moments& one) {
    return std::clamp(correlation_in(one.observed, 0, 1), -1.0, 1.0);
  };
  result.r = observed_r(moments.estimate);
  result.signal_a = moments.estimate.signal_share(0);
  result.signal_b = moments.estimate.signal_share(1);
  // Where the noise is unknown, the raw value still stands.
  if (lacks_signal(moments, 0) || lacks_signal(moments, 1)) return result;
  const double sign = direction == Direction::either && result.r < 0 ? -1 : 1;
  result.raw =
      estimate_from(moments, [&](const Moments& one) { return shared_part(sign * observed_r(one)); });
  result.r_corrected = estimate_from(moments, corrected_r);
  result.corrected =
      estimate_from(moments, [&](const Moments& one) { return shared_part(sign * corrected_r(one)); });
  return result;
}

SharedVariance shared_variance(const Signature& a, const Signature& b, const Design& design,
                               const Level& level, const Resampling& resampling, Direction direction) {
  return shared_variance(
      sample_moments({&a, &b}, design, common_stimuli({&a, &b}), points_at(level), level.method, resampling),
      direction);
}

double correlation_test(const Signature& a, const Signature& b, const Design& design, const Level& level,
                        const Random& random) {
  const Indices common = common_stimuli({&a, &b});
  const SampledMoments moments =
      sample_moments({&a, &b}, design, common, points_at(level), level.method, {.random = random});
  const double r = shared_variance(moments).r;
  if (!defined(r)) return undefined;
  if (level.conditions != nullptr)
    return correlation_p(add_correlations(r, -moments.estimate.sampling_correlation(0, 1)), moments.points);
  const UnrelatedDraws unrelated =
      draw_unrelated(a.accuracy, a.accuracy, b.accuracy, design, common, level, null_draws, random);
  Values sizes;
  for (const Likeness& draw : unrelated.draws) sizes.push_back(std::abs(draw.with_a));
  return share_as_great(sizes, std::abs(unrelated.observed.with_a));
}

PublishedSharing published_sharing(const Signature& a, const Signature& b, const Level& level) {
  const Indices common = common_stimuli({&a, &b});
  const Values first = level.points(a.accuracy, common);
  const double r = correlate(first, level.points(b.accuracy, common), level.method);
  const double of_a = reliability(a, level, common);
  const double of_b = reliability(b, level, common);
  return {correlation_p(r, defined_only(first).size()), of_a, of_b, correct_for_noise(r, of_a, of_b)};
}

std::vector<ConditionAgreement> agreement_by_condition(const Signature& a, const Signature& b,
                                                       const Design& design, int baseline, Correlation method,
                                                       const Resampling& resampling) {
  std::vector<Indices> members(design.condition.levels());
  for (const int stimulus : common_stimuli({&a, &b}))
    members[design.condition.codes[stimulus]].push_back(stimulus);
  const auto moments = map_in_parallel(members.size(), [&](int condition) {
    return sample_moments({&a, &b}, design, members[condition], Points::stimuli, method, resampling);
  });
  std::vector<ConditionAgreement> results;
  for (const SampledMoments& own : moments) {
    const SharedVariance shared = shared_variance(own);
    results.push_back({shared.r, shared.r_corrected});
  }
  for (int condition = 0; condition < std::ssize(results); ++condition) {
    if (condition != baseline &&
        defined(results[condition].r_corrected.value + results[baseline].r_corrected.value))
      results[condition].p = difference_p(moments[condition], moments[baseline]);
  }
  return results;
}

}  // namespace stimforge::analysis
