#include "stimforge/stats/crossed.hpp"

#include <algorithm>
#include <unordered_map>

#include "stimforge/stats/distributions.hpp"

namespace stimforge::analysis {
namespace {

using Part = SampleMean::Part;
using Parts = SampleMean::Parts;

/// What is left of a sample once its mean is taken out is no more than rounding error below this.
constexpr double no_variance = 1e-9;

/// Adds up the parts of each unit.
Parts merged(Parts parts) {
  if (!std::ranges::is_sorted(parts, {}, &Part::unit)) std::ranges::sort(parts, {}, &Part::unit);
  Parts sums;
  sums.reserve(parts.size());
  for (const Part& part : parts) {
    if (sums.empty() || sums.back().unit != part.unit) sums.push_back({part.unit, 0, 0});
    sums.back().weight += part.weight;
    sums.back().deviation += part.deviation;
  }
  sums.shrink_to_fit();
  return sums;
}

/// A meeting's unit has its photo above these bits, and its observer in them.
constexpr int observer_bits = 32;

/// Adds up the meetings of each observer. Observers are numbered densely, so this needs no sorting.
Parts by_observer(const Parts& meetings) {
  const auto observer = [](const Part& part) { return part.unit % (std::int64_t{1} << observer_bits); };
  const auto [first, last] = std::ranges::minmax(meetings, {}, observer);
  Parts sums(observer(last) - observer(first) + 1);
  for (const Part& part : meetings) {
    Part& sum = sums[observer(part) - observer(first)];
    sum = {observer(part), sum.weight + part.weight, sum.deviation + part.deviation};
  }
  std::erase_if(sums, [](const Part& sum) { return sum.weight == 0; });
  sums.shrink_to_fit();
  return sums;
}

/// Sums of products over the units that two means share.
struct Overlap {
  Overlap(const Parts& a, const Parts& b) {
    auto other = b.begin();
    for (const Part& part : a) {
      while (other != b.end() && other->unit < part.unit) ++other;
      if (other == b.end()) return;
      if (other->unit != part.unit) continue;
      weights += part.weight * other->weight;
      deviations += part.deviation * other->deviation;
    }
  }
  double weights = 0;
  double deviations = 0;
};

/// Deviations from the sample's own mean are too small, by the share `lost`.
double unbiased(double deviations, double lost) {
  return 1 - lost > no_variance ? deviations / (1 - lost) : undefined;
}

/// The effective number of units, less the number of means that were taken out of them.
double freedom_of(const WeightedMeans& sum, Parts SampleMean::* kind) {
  const bool are_photos = kind == &SampleMean::photos;
  std::unordered_map<const Scores*, Parts> by_origin;
  std::vector<const Scores*> origins;
  Values own(sum.size());
  double total = 0;
  for (std::size_t i = 0; i < sum.size(); ++i) {
    const Parts& parts = sum[i].mean->*kind;
    const auto [entry, is_new] = by_origin.try_emplace(are_photos ? nullptr : sum[i].mean->origin);
    if (is_new) origins.push_back(entry->first);
    for (const Part& part : parts)
      entry->second.push_back({part.unit, std::pow(sum[i].weight * part.weight, 2), 0});
    own[i] = Overlap(parts, parts).weights;
    total += sum[i].weight * sum[i].weight * own[i];
  }
  double unit_squares = 0;
  for (const Scores* origin : origins) {
    for (const Part& part : merged(std::move(by_origin[origin]))) unit_squares += part.weight * part.weight;
  }
  double mean_squares = 0;
  for (const WeightedMean& a : sum) {
    for (const WeightedMean& b : sum) {
      if (are_photos || a.mean->origin == b.mean->origin)
        mean_squares += std::pow(a.weight * b.weight * Overlap(a.mean->*kind, b.mean->*kind).weights, 2);
    }
  }
  return std::max(total * total / unit_squares - total * total / mean_squares, 1.0);
}

}  // namespace

SampleMean sample_mean(const Scores& scores, const Indices& chosen, const Factor& source, Alike alike) {
  SampleMean mean{.scores = static_cast<int>(chosen.size()),
                  .origin = &scores,
                  .common_variance = scores.common_variance};
  if (chosen.empty()) return mean;
  const Values weights =
      alike == Alike::stimuli ? weights_within_stimuli(scores, chosen) : Values(chosen.size(), 1);
  double sum = 0;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Score& score = scores.all[chosen[i]];
    sum += weights[i] * score.value;
    if (i == 0 || score.stimulus != scores.all[chosen[i - 1]].stimulus) ++mean.stimuli;
  }
  const double total = alike == Alike::stimuli ? mean.stimuli : mean.scores;
  mean.value = sum / total;

  Parts meetings(chosen.size());
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Score& score = scores.all[chosen[i]];
    const double weight = weights[i] / total;
    meetings[i] = {std::int64_t{source.codes[score.stimulus]} << observer_bits | score.observer, weight,
                   weight * (score.value - mean.value)};
  }
  meetings = merged(std::move(meetings));
  Parts photos = meetings;
  for (Part& part : photos) part.unit >>= observer_bits;
  mean.photos = merged(std::move(photos));
  if (!scores.observers_sampled) return mean;
  mean.observers = by_observer(meetings);
  mean.meetings = std::move(meetings);
  return mean;
}

std::vector<SampleMean> condition_means(const Scores& scores, const Design& design) {
  std::vector<Indices> members(design.condition.levels());
  for (int i = 0; i < std::ssize(scores.all); ++i)
    members[design.condition.codes[scores.all[i].stimulus]].push_back(i);
  std::vector<SampleMean> means;
  means.reserve(members.size());
  for (const Indices& chosen : members) means.push_back(sample_mean(scores, chosen, design.source));
  return means;
}

Covariance covariance(const SampleMean& a, const SampleMean& b) {
  const Overlap photos(a.photos, b.photos);
  const double by_photos = unbiased(photos.deviations, photos.weights);
  if (a.origin != b.origin) return {by_photos, by_photos, 0};
  const Overlap observers(a.observers, b.observers);
  const Overlap meetings(a.meetings, b.meetings);
  const double total = unbiased(photos.deviations + observers.deviations - meetings.deviations,
                                photos.weights + observers.weights - meetings.weights);
  return {total + a.common_variance, by_photos + a.common_variance,
          unbiased(observers.deviations, observers.weights)};
}

Inference infer(const WeightedMeans& sum) {
  if (sum.empty()) return {};
  Inference result{.value = 0};
  Covariance variance;
  for (std::size_t i = 0; i < sum.size(); ++i) {
    result.value += sum[i].weight * sum[i].mean->value;
    for (std::size_t j = 0; j <= i; ++j) {
      const Covariance part = covariance(*sum[i].mean, *sum[j].mean);
      const double weight = sum[i].weight * sum[j].weight * (i == j ? 1 : 2);
      variance.total += weight * part.total;
      variance.by_photos += weight * part.by_photos;
      variance.by_observers += weight * part.by_observers;
    }
  }
  if (!defined(result.value + variance.total)) return {.value = result.value};

  result.freedom = freedom_of(sum, &SampleMean::photos);
  double total = std::max(variance.by_photos, 0.0);
  if (variance.by_observers > 0) {
    const double by_photos = total;
    // The subtraction can leave next to nothing by chance.
    total = std::max({variance.total, by_photos / 2, variance.by_observers / 2});
    const double observer_freedom = freedom_of(sum, &SampleMean::observers);
    const double counted_twice = by_photos + variance.by_observers - total;
    result.freedom = std::max(
        total * total /
            (by_photos * by_photos / result.freedom + std::pow(variance.by_observers, 2) / observer_freedom +
             counted_twice * counted_twice / (result.freedom * observer_freedom)),
        std::min(result.freedom, observer_freedom));
  }
  result.error = std::sqrt(total);
  // Scores that never vary say nothing of how they might.
  if (!is_real_spread(result.error, 1e3 * sum.front().mean->value)) return {result.value, 0, result.freedom};
  const double reach = interval_reach(result.freedom) * result.error;
  result.low = result.value - reach;
  result.high = result.value + reach;
  result.p = two_sided_t_p(result.value / result.error, result.freedom);
  return result;
}

Inference infer_share(const WeightedMeans& sum) {
  Inference result = infer(sum);
  result.p = undefined;
  const double share = result.value;
  const bool at_an_end = share * (1 - share) < no_variance;
  const double trials = at_an_end ? result.freedom + 1 : share * (1 - share) / (result.error * result.error);
  if (!std::isfinite(trials)) return result;
  const double pull = std::pow(interval_reach(result.freedom), 2) / trials;
  const double reach = std::sqrt(pull * std::max(share * (1 - share), 0.0) + pull * pull / 4);
  result.low = std::max((share + pull / 2 - reach) / (1 + pull), 0.0);
  result.high = std::min((share + pull / 2 + reach) / (1 + pull), 1.0);
  return result;
}

WeightedMeans pooled(const std::vector<SampleMean>& means, bool by_stimuli, double sign) {
  WeightedMeans sum;
  double total = 0;
  for (const SampleMean& mean : means) {
    if (mean.stimuli > 0)
      total += sum.emplace_back(WeightedMean{by_stimuli ? mean.stimuli : 1.0, &mean}).weight;
  }
  for (WeightedMean& term : sum) term.weight *= sign / total;
  return sum;
}

double effective_units(const Parts& parts) { return 1 / Overlap(parts, parts).weights; }

}  // namespace stimforge::analysis
