#include "stimforge/power/population.hpp"

#include <algorithm>
#include <numbers>

#include "stimforge/stats/distributions.hpp"
#include "stimforge/stats/values.hpp"

namespace stimforge::analysis::power {
namespace {

using Ease = std::array<double, 2>;

/// Of two trials' outcomes, if their normal values have this correlation. It is Sheppard's integral, by
/// Simpson's rule.
double outcome_covariance(double a, double b, double correlation) {
  constexpr int steps = 16;
  const double step = std::asin(correlation) / steps;
  double sum = 0;
  for (int i = 0; i <= steps; ++i) {
    const double sine = std::sin(i * step);
    const int weight = i % steps == 0 ? 1 : 2 + 2 * (i % 2);
    sum += weight * std::exp(-(a * a + b * b - 2 * a * b * sine) / (2 * (1 - sine * sine)));
  }
  return sum * step / 3 / (2 * std::numbers::pi);
}

double within(const Ease& ease, double correlation) {
  return (outcome_covariance(ease[0], ease[0], correlation) +
          outcome_covariance(ease[1], ease[1], correlation)) /
         2;
}

double across(const Ease& ease, double correlation) {
  return outcome_covariance(ease[0], ease[1], correlation);
}

/// The correlation from `low` to `high` that comes nearest to giving this covariance.
double correlation_for(double (*covariance)(const Ease&, double), const Ease& ease, double wanted, double low,
                       double high) {
  constexpr int halvings = 24;
  for (int i = 0; i < halvings; ++i) {
    const double middle = (low + high) / 2;
    (covariance(ease, middle) < wanted ? low : high) = middle;
  }
  return low;
}

Variances operator+(const Variances& a, const Variances& b) { return {a.mean + b.mean, a.effect + b.effect}; }

/// What two trials of one meeting share, on top of their photo and their observer.
Variances beyond(const Variances& all, const Variances& others) {
  return {std::max(all.mean - others.mean, 0.0), std::max(all.effect - others.effect, 0.0)};
}

Ease ease_of(const std::array<double, 2>& accuracy) {
  return {normal_quantile(accuracy[0]), normal_quantile(accuracy[1])};
}

/// Some trial noise always remains.
constexpr double most_shared = 0.98;

}  // namespace

const Texts& sd_names() {
  static const Texts names = {"photo",           "photo_effect", "observer",
                              "observer_effect", "meeting",      "meeting_effect"};
  return names;
}

double Population::sd(std::size_t place) const {
  const Variances& own = variances.at(place / 2);
  return std::sqrt(std::max(place % 2 == 0 ? own.mean : own.effect, 0.0));
}

double Probit::noise_variance() const {
  return 1 - (variances[photo] + variances[observer] + variances[meeting]).within();
}

Population population_of(const Probit& model) {
  const auto of_outcomes = [&](const Variances& shared) {
    return Variances::from(within(model.ease, shared.within()), across(model.ease, shared.across()));
  };
  const auto& [photos, observers, meetings] = model.variances;
  Population result{{normal_cdf(model.ease[0]), normal_cdf(model.ease[1])},
                    {of_outcomes(photos), of_outcomes(observers)}};
  result.variances[meeting] = beyond(of_outcomes(photos + observers + meetings),
                                     result.variances[photo] + result.variances[observer]);
  return result;
}

Probit probit_of(const Population& population) {
  const Ease ease = ease_of(population.accuracy);
  const auto of_normals = [&](const Variances& shared) {
    const double own = correlation_for(within, ease, shared.within(), 0, most_shared);
    return Variances::from(own, correlation_for(across, ease, shared.across(), -own, own));
  };
  const auto& [photos, observers, meetings] = population.variances;
  Probit model{ease, {of_normals(photos), of_normals(observers)}};
  model.variances[meeting] =
      beyond(of_normals(photos + observers + meetings), model.variances[photo] + model.variances[observer]);
  const double scale = most_shared / std::max(1 - model.noise_variance(), most_shared);
  for (Variances& own : model.variances) own = {own.mean * scale, own.effect * scale};
  return model;
}

Population usual_population(const std::array<double, 2>& accuracy) {
  return population_of({ease_of(accuracy), {{{0.2, 0.2}, {0.05, 0.02}, {0.02, 0.02}}}});
}

}  // namespace stimforge::analysis::power
