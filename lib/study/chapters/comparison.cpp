#include <algorithm>

#include "stimforge/behavior/consistency.hpp"
#include "stimforge/behavior/dprime.hpp"
#include "stimforge/study/chapters/chapters.hpp"

namespace stimforge::analysis {
namespace {

constexpr int dprime_splits = 10;

/// A paired test of the two systems' accuracies, at this level.
GatedTest test_difference(const Chapter& chapter, const System& a, const System& b, const Level& level) {
  const Indices common = defined_in_both(a.signature.accuracy, b.signature.accuracy);
  return normality_gated_test(level.points(a.signature.accuracy, common),
                              level.points(b.signature.accuracy, common), {.paired = true},
                              chapter.measured.random("normality"));
}

/// Accuracies in a two-choice and an n-way task have different chance levels.
bool on_one_scale(const System& a, const System& b) { return a.is_two_choice() == b.is_two_choice(); }

std::string agreement_note(const Chapter& chapter, const System& a, const System& b, const Level& level) {
  const SharedVariance shared = shared_variance(a.signature, b.signature, level);
  std::string note = fmt::format("r = {} ({})", readable(shared.r), readable_p(shared.p));
  if (!a.is_model() || !b.is_model()) note += "; noise-corrected " + readable(shared.r_corrected);
  if (on_one_scale(a, b)) {
    const GatedTest difference = test_difference(chapter, a, b, level);
    note += fmt::format("\nMean of x − y: {} ({})", readable(difference.mean_difference),
                        describe_test(difference.test));
  }
  return note;
}

Panel agreement_panel(const Chapter& chapter, const NamedLevel& level) {
  const System& a = *chapter.first;
  const System& b = *chapter.second;
  const Factor& condition = chapter.labels.condition;
  const Indices common = defined_in_both(a.signature.accuracy, b.signature.accuracy);
  Panel panel{.title = level.title(),
              .note = agreement_note(chapter, a, b, level.level),
              .x = {.title = "Accuracy, " + a.name, .allowed = {0, 1}},
              .y = {.title = "Accuracy, " + b.name, .allowed = {0, 1}},
              .width = 185,
              .height = 185,
              .identity = true};
  const bool by_image = level.level.conditions == nullptr;
  if (by_image) {
    Series& cloud =
        panel.series.emplace_back(Series{.name = "I1", .style = Style::cloud, .in_legend = false});
    for (const int i : common) {
      cloud.marks.push_back({.x = a.signature.accuracy[i],
                             .y = b.signature.accuracy[i],
                             .label = chapter.describe_stimulus(i),
                             .color = distinct_color(condition.codes[i]),
                             .radius = 1.6,
                             .stimulus = i});
    }
  }
  const Factor common_condition{condition.names, pick(condition.codes, common)};
  const ConditionAccuracy x = condition_accuracy(pick(a.signature.accuracy, common), common_condition);
  const ConditionAccuracy y = condition_accuracy(pick(b.signature.accuracy, common), common_condition);
  for (const int i : defined_in_both(x.accuracy, y.accuracy)) {
    Mark mark{.x = x.accuracy[i], .y = y.accuracy[i], .radius = 3};
    if (!by_image) {
      mark.x_error = around(mark.x, x.error[i]);
      mark.y_error = around(mark.y, y.error[i]);
    }
    panel.series.push_back({condition.names[i], Style::dots, distinct_color(i), {mark}});
  }
  return panel;
}

Fields shared_fields(const Chapter& chapter, const SharedVariance& shared) {
  return Fields{{"points", shared.points},
                {"r", shared.r},
                {"p", shared.p},
                {"reliability_a", shared.reliability_a},
                {"reliability_b", shared.reliability_b},
                {"r_corrected", shared.r_corrected}} +
         chapter.estimate_fields("raw", shared.raw) + chapter.estimate_fields("corrected", shared.corrected) +
         Fields{{"above_1", shared.corrected.value > 1}};
}

void add_pair_tables(const Chapter& chapter, Section& section) {
  ResultTable shared{"shared_variance", "Shared variance, raw and corrected for noise", {}, true};
  ResultTable differences{"accuracy_tests", "Paired tests of accuracy"};
  for (auto a = chapter.scored.begin(); a != chapter.scored.end(); ++a) {
    for (auto b = a + 1; b != chapter.scored.end(); ++b) {
      if (std::ranges::count(chapter.featured, *a) + std::ranges::count(chapter.featured, *b) == 0) continue;
      for (const NamedLevel& level : chapter.levels) {
        const Fields names = {{"a", (*a)->name}, {"b", (*b)->name}, {"level", level.name}};
        shared.sheet.add(names + shared_fields(chapter, shared_variance((*a)->signature, (*b)->signature,
                                                                        level.level, chapter.resampling())));
        if (on_one_scale(**a, **b))
          differences.sheet.add(names + test_fields(test_difference(chapter, **a, **b, level.level)));
      }
    }
  }
  section.tables.insert(section.tables.end(), {shared, differences});
}

/// Brain-Score's measures, of every other system against one group of observers.
void add_trial_measures(const Chapter& chapter, const System& observers, Sheet& sheet) {
  const Trials& trials = *observers.trials;
  const double ceiling = error_consistency(trials).kappa;
  const DPrimeHalves halves =
      dprime_halves(trials, trials.two_choice ? dprime_splits : 0, chapter.measured.random("dprime"));
  for (const System* other : chapter.scored) {
    if (other == &observers) continue;
    const double kappa =
        other->trials
            ? error_consistency(trials, *other->trials).kappa
            : error_consistency(trials, trials.two_choice ? other->signature.accuracy : other->decoding->top1)
                  .kappa;
    Fields row = {{"observers", observers.name},
                  {"system", other->name},
                  {"error_consistency", kappa},
                  {"ceiling", ceiling},
                  {"normalized", normalise_consistency(kappa, ceiling)}};
    if (trials.two_choice && other->is_two_choice()) {
      const Values scores =
          dprime_scores(other->trials ? pair_accuracy(*other->trials) : other->decoding->pair_accuracy,
                        trials.stimuli.category, halves);
      for (std::size_t k = 0; k < scores.size(); ++k)
        row.emplace_back(fmt::format("dprime_{}", DPrimes::names[k]), scores[k]);
    }
    sheet.add(row);
  }
}

}  // namespace

Section comparison_section(const Chapter& chapter) {
  Section section{"Comparison"};
  if (chapter.first == nullptr) return section;
  Figure agreement{"agreement",
                   fmt::format("Agreement of {} and {}", chapter.first->name, chapter.second->name),
                   "Large points are conditions, with standard errors over images; small points are images. "
                   "The corrected correlation is "
                   "divided by the geometric mean of the two split-half reliabilities, which are 1 for a "
                   "model. After Figure 5A and C of "
                   "Djambazovska et al."};
  for (const NamedLevel& level : chapter.levels) agreement.panels.push_back(agreement_panel(chapter, level));
  section.figures.push_back(std::move(agreement));
  if (chapter.first->trials && chapter.second->trials) add_pool_size(chapter, section);
  add_pair_tables(chapter, section);

  ResultTable consistency{"consistency", "Error consistency, and the scores of the d′ signatures", {}, true};
  for (const System* system : chapter.scored) {
    if (system->trials) add_trial_measures(chapter, *system, consistency.sheet);
  }
  section.tables.push_back(std::move(consistency));
  return section;
}

}  // namespace stimforge::analysis
