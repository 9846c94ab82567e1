#include "stimforge/power/assumptions.hpp"

#include <algorithm>

#include "stimforge/behavior/scoring.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/stats/distributions.hpp"

namespace stimforge::analysis::power {
namespace {

/// No pilot shows that errors, or right answers, never happen.
double short_of_the_ends(double accuracy) { return std::clamp(accuracy, 0.001, 0.999); }

void check(const Stated& stated, const std::optional<Pilot>& pilot) {
  if (!pilot && !(stated.accuracy && stated.effect))
    fail<UsageError>("give a pilot's trials, or else both the baseline's accuracy and the effect");
  if (stated.accuracy && !(*stated.accuracy > 0 && *stated.accuracy < 1))
    fail<UsageError>("accuracy is {}, but must be between 0 and 1, as 0.8 is for 80%", *stated.accuracy);
  if (stated.effect && !(std::abs(*stated.effect) < 1))
    fail<UsageError>("effect is {}, but must be between -1 and 1, as 0.05 is for 5 points", *stated.effect);
  for (const auto& [name, sd] : stated.sd) {
    if (std::ranges::count(sd_names(), name) == 0) throw UsageError(unknown_name("SD", name, sd_names()));
    if (!(sd >= 0 && sd <= 1)) fail<UsageError>("the SD {} is {}, but must be from 0 to 1", name, sd);
  }
  if (!pilot || stated.effect) return;
  if (pilot->condition.empty())
    fail("the pilot has only the condition '{}', so it shows no effect; state one", pilot->baseline);
  if (!defined(pilot->effect.p))
    fail("the pilot is too small or too uniform to say how uncertain its effect is; state an effect");
}

}  // namespace

std::map<std::string, double> parse_sds(const Texts& assignments) {
  std::map<std::string, double> sds;
  for (const std::string& assignment : assignments) {
    const Texts sides = split(assignment, '=');
    const auto value = sides.size() == 2 ? parse_number(sides[1]) : std::nullopt;
    if (!value) fail<UsageError>("'{}' is not of the form NAME=SD, as in photo_effect=0.1", assignment);
    if (!sds.emplace(sides[0], *value).second) fail<UsageError>("the SD {} is given twice", sides[0]);
  }
  return sds;
}

const Texts& basis_names() {
  static const Texts names = {"stated", "pilot", "assumed"};
  return names;
}

Assumptions::Assumptions(Stated stated, std::optional<Pilot> pilot, bool observers_sampled)
    : stated_(std::move(stated)), pilot_(std::move(pilot)), observers_sampled_(observers_sampled) {
  check(stated_, pilot_);
  const Pilot shown = pilot_.value_or(Pilot());
  const double baseline = stated_.accuracy.value_or(shown.accuracy);
  const double effect = stated_.effect.value_or(shown.effect.value);
  if (baseline - effect < -1e-9 || baseline - effect > 1 + 1e-9) {
    fail<UsageError>(
        "an effect of {:.3g} would take the baseline's accuracy of {:.3g} to {:.3g}; the effect is the "
        "baseline less the other condition",
        effect, baseline, baseline - effect);
  }
  accuracy_ = {short_of_the_ends(baseline), short_of_the_ends(short_of_the_ends(baseline) - effect)};
  usual_ = usual_population(accuracy_);
  estimate_ = truth(nullptr);

  const Population possible = population_of(estimate_);
  for (std::size_t place = 0; place < sd_names().size(); ++place) {
    const double wanted = std::sqrt(stated_variance(place).value_or(0));
    if (uses(place) && possible.sd(place) < 0.95 * wanted - 0.001) {
      fail<UsageError>(
          "accuracies around {:.3g} and {:.3g} cannot vary so much and stay between 0 and 1; lower the SD {} "
          "from {:.3g}, or lower the other SDs",
          accuracy_[0], accuracy_[1], sd_names()[place], wanted);
    }
  }
}

Basis Assumptions::basis(std::size_t place) const {
  if (stated_variance(place)) return Basis::stated;
  const Components found = measured(place / 2);
  const bool is_shown = place % 2 == 0 ? defined(found.within.value) || defined(found.across.value)
                                       : defined(found.effect.value);
  return is_shown ? Basis::pilot : Basis::assumed;
}

Probit Assumptions::truth(Random* random) const {
  Population population{accuracy_};
  for (const Unit unit : units) population.variances[unit] = variances(unit, usual_.variances[unit], random);
  if (!observers_sampled_) population.variances[observer] = {};
  if (random != nullptr && pilot_ && !stated_.effect) {
    const Inference& effect = pilot_->effect;
    double error = effect.error * random->normal() *
                   std::sqrt(effect.freedom / draw_chi_squared(effect.freedom, *random));
    // The effect of so few observers is their own, and the population's may be another.
    if (pilot_->observers < fewest_sampled_observers) {
      const Variances& own = population.variances[observer];
      const bool is_paired = pilot_->procedure.layout != Layout::between_observers;
      error += random->normal() * std::sqrt((is_paired ? own.effect : 4 * own.within()) / pilot_->observers);
    }
    // Near a ceiling, a smaller effect must also mean a lower baseline.
    population.accuracy = {short_of_the_ends(accuracy_[0] + (stated_.accuracy ? 0 : error / 2)), 0};
    population.accuracy[1] = short_of_the_ends(population.accuracy[0] - effect.value - error);
  }
  return probit_of(population);
}

Variances Assumptions::variances(Unit unit, const Variances& usual, Random* random) const {
  const Components found = measured(unit);
  const auto value = [&](const Component& own) { return random != nullptr ? own.draw(*random) : own.value; };
  const auto first_defined = [](std::initializer_list<double> candidates) {
    return std::max(*std::ranges::find_if(candidates, defined), 0.0);
  };
  const double within = value(found.within);
  const double effect = first_defined({stated_variance(2 * unit + 1).value_or(undefined), value(found.effect),
                                       within * usual.effect / usual.within(), usual.effect});
  return {first_defined({stated_variance(2 * unit).value_or(undefined), value(found.mean),
                         within - effect / 4, value(found.across) + effect / 4, usual.mean}),
          effect};
}

std::optional<double> Assumptions::stated_variance(std::size_t place) const {
  const auto found = stated_.sd.find(sd_names()[place]);
  return found == stated_.sd.end() ? std::nullopt : std::optional(found->second * found->second);
}

Components Assumptions::measured(std::size_t unit) const {
  return pilot_ ? pilot_->components.at(unit) : Components();
}

}  // namespace stimforge::analysis::power
