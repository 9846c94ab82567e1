#include "stimforge/decode/site_scaling.hpp"

#include "stimforge/stats/parallel.hpp"
#include "stimforge/stats/resampling.hpp"

namespace stimforge::analysis {

AccuracyScaling scale_accuracy(const std::vector<Subsample>& subsamples, ValueView target, int bootstraps,
                               const Random& random) {
  const Indices whole = indices_where(
      subsamples.size(), [&](int i) { return subsamples[i].trials == subsamples.back().trials; });
  const Indices stimuli = target.empty() ? first_indices(subsamples.front().draws.front().size())
                                         : defined_in_both(target, target);
  const auto accuracies = [&](const Subsample& subsample, const Indices& chosen) {
    Values means;
    for (const Values& draw : subsample.draws) means.push_back(mean(pick(draw, chosen)));
    return means;
  };

  AccuracyScaling result;
  std::vector<CurvePoint> points;
  for (const int i : whole) {
    result.sites.push_back(subsamples[i].sites);
    result.accuracy.push_back(spread_of(accuracies(subsamples[i], stimuli)));
    points.push_back({static_cast<double>(subsamples[i].sites), result.accuracy.back().mean});
  }
  result.curve = fit_curve(Form::logarithm, points);
  result.sites_needed.value = result.curve.x_reaching(mean(target));
  if (!defined(result.sites_needed.value)) return result;

  result.sites_needed.spread = spread_of(map_in_parallel(bootstraps, [&](int draw) {
    Random stream = random.stream(draw);
    const Indices chosen = pick(stimuli, resample_indices(stimuli.size(), stream));
    std::vector<CurvePoint> drawn = points;
    for (std::size_t i = 0; i < whole.size(); ++i) {
      const Values means = accuracies(subsamples[whole[i]], chosen);
      drawn[i].y = mean(pick(means, resample_indices(means.size(), stream)));
    }
    const double needed = fit_curve(Form::logarithm, drawn).x_reaching(mean(pick(target, chosen)));
    return defined(needed) ? needed : std::numeric_limits<double>::infinity();
  }));
  return result;
}

ExplainedScaling scale_explained(const std::vector<Subsample>& subsamples, const Signature& a,
                                 const Signature& b, const Level& level, Form trial_form) {
  // The paper's formula does not use reliabilities, so the halves would only cost time.
  const Signature first{a.accuracy, {}};
  const Signature second{b.accuracy, {}};
  ExplainedScaling result;
  for (const Subsample& subsample : subsamples) {
    if (result.by_sites.empty() || result.by_sites.back().sites != subsample.sites) {
      result.by_sites.emplace_back().sites = subsample.sites;
    }
    Values fractions;
    for (const Values& draw : subsample.draws)
      fractions.push_back(explained_variance(first, second, {{draw}}, level).fraction.value);
    result.by_sites.back().trials.push_back(subsample.mean_trials);
    result.by_sites.back().explained.push_back(spread_of(fractions));
  }

  std::vector<CurvePoint> limits;
  for (TrialScaling& scaling : result.by_sites) {
    std::vector<CurvePoint> points(scaling.trials.size());
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i] = {scaling.trials[i], scaling.explained[i].mean};
    scaling.curve = fit_curve(trial_form, points);
    limits.push_back({static_cast<double>(scaling.sites), scaling.curve.limit()});
  }
  result.curve = fit_curve(Form::logarithm, limits);
  return result;
}

}  // namespace stimforge::analysis
