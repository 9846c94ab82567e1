#include "stimforge/power/page.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "stimforge/core/wording.hpp"
#include "stimforge/report/colors.hpp"

namespace stimforge::analysis::power {
namespace {

/// From pale orange at 0 to dark red at 1.
std::string warm_shade(double share) {
  const auto level = [&](double from, double to) { return std::lround(std::lerp(from, to, share)); };
  return fmt::format("#{:02x}{:02x}{:02x}", std::lround(255 - 165 * share * share), level(215, 10),
                     level(110, 20));
}

struct Size {
  int DesignPower::* count;
  const char* title;
  const char* unit;
  /// Of the curves that hold it fixed. The panels share a legend, so each size has a hue of its own.
  std::string (*color)(double share);
};
constexpr Size by_observers{&DesignPower::observers, "Observers", "observer", warm_shade};
constexpr Size by_photos{&DesignPower::photos, "Photos", "photo", shade};

std::set<int> values_of(const Findings& findings, const Size& size) {
  std::set<int> values;
  for (const DesignPower& design : findings.designs) values.insert(design.*size.count);
  return values;
}

/// A curve for each value of `held`.
Panel power_panel(const Findings& findings, Rate DesignPower::* measure, const Size& along,
                  const Size& held) {
  Panel panel{.title = fmt::format("More {}s", along.unit),
              .x = {.title = along.title, .logarithmic = true},
              .y = {.title = "Power", .shown = {0, 1}, .allowed = {0, 1}},
              .series = {{"wanted", Style::dashed_level, colors::gray, {{.y = findings.wanted_power}}}},
              .width = 190,
              .height = 140};
  const std::set<int> values = values_of(findings, held);
  for (double rank = 1; const int value : values) {
    Series curve{
        counted(value, held.unit), Style::line, held.color(0.1 + 0.9 * rank++ / values.size()), {}, false};
    Series points{curve.name, Style::dots, curve.color};
    for (const DesignPower& design : findings.designs) {
      if (design.*held.count != value) continue;
      const Rate& rate = design.*measure;
      curve.marks.push_back({.x = 1.0 * (design.*along.count), .y = rate.value});
      points.marks.push_back(
          {.x = curve.marks.back().x,
           .y = rate.value,
           .label = fmt::format("{}, {} photos", counted(design.observers, "observer"), design.photos),
           .y_error = {rate.low, rate.high}});
    }
    panel.series.insert(panel.series.end(), {curve, points});
  }
  return panel;
}

Figure power_figure(const Findings& findings, Rate DesignPower::* measure, Figure figure) {
  const bool photos_vary = values_of(findings, by_photos).size() > 1;
  if (values_of(findings, by_observers).size() > 1 || !photos_vary)
    figure.panels.push_back(power_panel(findings, measure, by_observers, by_photos));
  if (photos_vary) figure.panels.push_back(power_panel(findings, measure, by_photos, by_observers));
  return figure;
}

Sheet design_sheet(const Findings& findings, bool only_smallest) {
  Sheet sheet;
  for (const DesignPower& design : findings.designs) {
    if (only_smallest && !design.is_smallest) continue;
    const Rate& naive = design.at_estimates;
    sheet.add(Fields{{"observers", design.observers},
                     {"photos", design.photos},
                     {"trials_per_observer", design.trials_per_observer},
                     {"trials", design.observers * design.trials_per_observer},
                     {"power", design.power.value},
                     {"low", design.power.low},
                     {"high", design.power.high},
                     {"studies", design.power.studies}} +
              (findings.pilot ? Fields{{"power_at_estimates", naive.value}} : Fields()));
  }
  return sheet;
}

Section power_section(const Findings& findings) {
  Section section{"Power"};
  section.figures.push_back(power_figure(
      findings, &DesignPower::power,
      {"power", "Power against observers and photos",
       fmt::format(
           "Each point is the share of simulated studies in which the report's test found the effect{}. "
           "Bars are 95% intervals of the simulation's error. Where a curve levels off below 1, more "
           "of the same will not help.",
           findings.pilot ? ", averaged over the truths that the pilot allows" : "")}));
  if (findings.pilot) {
    section.figures.push_back(power_figure(
        findings, &DesignPower::at_estimates,
        {"power_at_estimates", "Power if the pilot's estimates were exact",
         "A pilot's estimates are noisy, so these curves usually promise too much where power is high. Plan "
         "by the figure above. The gap between the two shows how much a larger pilot could tell you."}));
  }
  section.tables = {
      {"smallest", "The smallest designs with the wanted power", design_sheet(findings, true), true},
      {"designs", "Every design", design_sheet(findings, false)}};
  return section;
}

Section assumption_section(const Findings& findings) {
  constexpr std::array meanings = {"Accuracy in the baseline",
                                   "The baseline less the other condition",
                                   "SD of the photos' accuracies",
                                   "SD of the effect between photos",
                                   "SD of the observers' accuracies",
                                   "SD of the effect between observers",
                                   "SD of an observer's own ease with a photo",
                                   "SD of the effect between meetings"};
  Sheet sheet;
  const auto add = [&](const Quantity& own, std::size_t meaning) {
    const bool is_measured = defined(own.low);
    Fields row = {{"name", own.name},
                  {"meaning", std::string(meanings.at(meaning))},
                  {"basis", basis_names()[static_cast<int>(own.basis)]},
                  {"value", own.value}};
    sheet.add(row + (is_measured ? Fields{{"low", own.low}, {"high", own.high}} : Fields()));
  };
  add(findings.accuracy, 0);
  add(findings.effect, 1);
  for (const Quantity& sd : findings.sds)
    add(sd, 2 + std::ranges::find(sd_names(), sd.name) - sd_names().begin());

  std::string text = "The SDs are those of true accuracies, without the noise of single trials.";
  if (const auto& pilot = findings.pilot) {
    text += fmt::format(
        " The pilot has {} by {} on {}. Low and high enclose 95% of the values that it allows, and each "
        "simulated study drew its own.",
        counted(pilot->trials, "trial"), counted(pilot->observers, "observer"),
        counted(pilot->photos, "photo"));
  }
  if (const Procedure& procedure = findings.procedure; procedure.distractors > 1) {
    text += fmt::format(" A stimulus meets its {} distractors {}.", procedure.distractors,
                        procedure.distractor_order == DistractorOrder::random ? "at random" : "in turn");
  }
  return {.title = "Assumptions", .tables = {{"assumptions", "What was simulated", sheet, true, text}}};
}

}  // namespace

Report page_of(const Findings& findings) {
  return {
      .title = "Power of the planned study",
      .notes = findings.notes,
      .sections = {power_section(findings), assumption_section(findings)},
      .lead = findings.question + " " + findings.conclusion,
      .terms = {{"Power",
                 "The chance that a study finds a significant difference in the direction of the effect, by "
                 "the report's two-sided test over photos and observers."},
                {"Meeting",
                 "One observer with one photo. An observer may find a photo easier or harder than their "
                 "own accuracy and the photo's would suggest."},
                {"Simulation error",
                 "How far a power could be off because only so many studies were simulated. It does not "
                 "cover wrong assumptions."}}};
}

ReportSummary summary_of(const Findings& findings) {
  Sheet notes;
  for (const std::string& note : findings.notes) notes.add({{"note", note}});
  const Procedure& procedure = findings.procedure;
  const Pilot pilot = findings.pilot.value_or(Pilot());
  return {{{"conclusion", findings.conclusion},
           {"baseline", pilot.baseline},
           {"condition", pilot.condition},
           {"accuracy", findings.accuracy.value},
           {"effect", findings.effect.value},
           {"alpha", findings.alpha},
           {"wanted_power", findings.wanted_power},
           {"layout", layout_names()[static_cast<int>(procedure.layout)]},
           {"repeats", procedure.repeats},
           {"distractors", procedure.distractors},
           {"distractor_order", distractor_order_names()[static_cast<int>(procedure.distractor_order)]}},
          {{"smallest", design_sheet(findings, true)}, {"notes", notes}}};
}

}  // namespace stimforge::analysis::power
