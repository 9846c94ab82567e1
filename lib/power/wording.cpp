#include "stimforge/power/wording.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "stimforge/core/text.hpp"
#include "stimforge/core/wording.hpp"

namespace stimforge::analysis::power {
namespace {

std::string percent(double share) { return fmt::format("{:.3g}%", 100 * share); }

std::string described(const DesignPower& design) {
  return fmt::format("{} with {} photos ({}, simulation error {:.0f} to {:.0f}%)",
                     counted(design.observers, "observer"), design.photos, percent(design.power.value),
                     100 * design.power.low, 100 * design.power.high);
}

std::string described(const Procedure& procedure) {
  constexpr std::array layouts = {
      "Observers see a photo in both conditions",
      "Each observer sees a photo in one condition, and other observers see it in the other",
      "Half of the observers are in each condition", "Half of the photos are in each condition"};
  return fmt::format(
      "{}, with {} of each stimulus{}.", layouts.at(static_cast<std::size_t>(procedure.layout)),
      counted(procedure.repeats, "trial"),
      procedure.most_trials ? fmt::format(" and at most {} in all", *procedure.most_trials) : "");
}

std::string uncertain_effect(const Quantity& effect, double p) {
  const double right_way = 1 - p / 2;
  return fmt::format(
      "The pilot's effect is {} (95% interval {} to {}), and power is averaged over that uncertainty.{} It "
      "is "
      "better to state the smallest effect that would matter, and so take only the variation from the pilot.",
      readable(effect.value), readable(effect.low), readable(effect.high),
      right_way < 0.975
          ? fmt::format(" The true effect may run the other way, so no design can be expected to "
                        "have more than {:.0f}% power.",
                        100 * right_way)
          : "");
}

}  // namespace

std::string question_of(const Findings& findings) {
  const Pilot pilot = findings.pilot.value_or(Pilot());
  const auto named = [](const std::string& name, const std::string& otherwise) {
    return name.empty() ? otherwise : "'" + name + "'";
  };
  return fmt::format("Accuracy is taken to be {} in {} and {} in {}, and is tested at p < {}. {}",
                     percent(findings.accuracy.value), named(pilot.baseline, "the baseline"),
                     percent(findings.accuracy.value - findings.effect.value),
                     named(pilot.condition, "the other condition"), findings.alpha,
                     described(findings.procedure));
}

std::string conclusion_of(const Findings& findings) {
  const auto power_of = [](const DesignPower& design) { return design.power.value; };
  const auto [worst, best] = std::ranges::minmax(findings.designs, {}, power_of);
  if (findings.effect.basis == Basis::stated && findings.effect.value == 0) {
    return fmt::format("With no effect, from {} to {} of a design's studies gave a false positive.",
                       percent(worst.power.value), percent(best.power.value));
  }
  Texts smallest;
  for (const DesignPower& design : findings.designs) {
    if (design.is_smallest) smallest.push_back(described(design));
  }
  if (smallest.empty()) {
    return fmt::format(
        "None of these designs reaches {} power. The best is {}. Try more observers, photos or repeats.",
        percent(findings.wanted_power), described(best));
  }
  return fmt::format("Of these designs, the smallest with at least {} power {} {}.",
                     percent(findings.wanted_power), smallest.size() == 1 ? "is" : "are",
                     join(smallest, "; "));
}

Texts notes_on(const Findings& findings, const Stated& stated) {
  Texts notes;
  if (findings.pilot && !stated.effect)
    notes.push_back(uncertain_effect(findings.effect, findings.pilot->effect.p));
  Texts assumed;
  for (const Quantity& sd : findings.sds) {
    if (sd.basis == Basis::assumed) assumed.push_back(fmt::format("{} {}", sd.name, readable(sd.value)));
    if (sd.basis == Basis::stated && sd.value > stated.sd.at(sd.name) + 0.005) {
      notes.push_back(
          fmt::format("The SD {} is simulated as {}, not {}. Accuracy has a ceiling, so the other SDs bring "
                      "that much with "
                      "them.",
                      sd.name, readable(sd.value), stated.sd.at(sd.name)));
    }
  }
  if (!assumed.empty()) {
    notes.push_back(fmt::format("These SDs are assumed, since {}: {}.",
                                findings.pilot ? "the pilot cannot show them" : "there is no pilot",
                                join(assumed, ", ")));
  }
  if (std::ranges::count(findings.sds, sd_names()[2 * observer], &Quantity::name) == 0) {
    notes.emplace_back(
        "So few observers stand for no population. The test is about them alone, and the effect is taken to "
        "be "
        "their own.");
  }
  return notes;
}

}  // namespace stimforge::analysis::power
