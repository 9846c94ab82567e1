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
  const auto points = [&](const System& system) {
    Values accuracy = pick(system.signature.accuracy, common);
    if (level.conditions == nullptr) return accuracy;
    return Factor{level.conditions->names, pick(level.conditions->codes, common)}.means(accuracy);
  };
  return normality_gated_test(points(a), points(b), {.paired = true}, chapter.measured.random("normality"));
}

Panel agreement_panel(const Chapter& chapter, const NamedLevel& level) {
  const System& a = *chapter.first;
  const System& b = *chapter.second;
  const Factor& condition = chapter.labels.condition;
  const SharedVariance shared = shared_variance(a.signature, b.signature, level.level);
  const GatedTest difference = test_difference(chapter, a, b, level.level);
  Panel panel{.title = level.title(),
              .note = fmt::format(
                  "r = {} ({}){}\nMean of x − y: {} ({})", readable(shared.r), readable_p(shared.p),
                  a.is_model() && b.is_model() ? "" : "; noise-corrected " + readable(shared.r_corrected),
                  readable(difference.mean_difference), describe_test(difference.test)),
              .x = {.title = "Accuracy, " + a.name, .allowed = {0, 1}},
              .y = {.title = "Accuracy, " + b.name, .allowed = {0, 1}},
              .width = 185,
              .height = 185,
              .identity = true};
  const bool by_image = level.level.conditions == nullptr;
  if (by_image) {
    Series& cloud =
        panel.series.emplace_back(Series{.name = "I1", .style = Style::cloud, .in_legend = false});
    for (const int i : defined_in_both(a.signature.accuracy, b.signature.accuracy)) {
      cloud.marks.push_back({.x = a.signature.accuracy[i],
                             .y = b.signature.accuracy[i],
                             .label = chapter.describe_stimulus(i),
                             .color = distinct_color(condition.codes[i]),
                             .radius = 1.6,
                             .stimulus = i});
    }
  }
  const ConditionAccuracy x = condition_accuracy(a.signature.accuracy, condition);
  const ConditionAccuracy y = condition_accuracy(b.signature.accuracy, condition);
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

Series pool_points(const std::string& name, const std::string& color, const std::vector<PoolPoint>& pools,
                   Estimate PoolPoint::* measure) {
  Series series{name, Style::dots, color};
  for (const PoolPoint& pool : pools) {
    const Estimate& shared = pool.*measure;
    if (defined(shared.value))
      series.marks.push_back(
          {.x = 1.0 * pool.size, .y = shared.value, .y_error = around(shared.value, shared.spread.sd)});
  }
  return series;
}

/// Raw shared variance grows with trials as well as observers, so one group's curve suits another only if
/// their members did about as many trials each.
bool did_alike(const Trials& a, const Trials& b) {
  constexpr double largest_ratio = 1.5;
  const auto each = [](const Trials& trials) {
    return static_cast<double>(trials.all.size()) / trials.observers.size();
  };
  return std::max(each(a), each(b)) <= largest_ratio * std::min(each(a), each(b));
}

void add_pools(const Chapter& chapter, Section& section) {
  const System& a = *chapter.first;
  const System& b = *chapter.second;
  const PoolOptions& options = chapter.study.comparison.pools;
  std::vector<Level> levels(chapter.levels.size());
  std::ranges::transform(chapter.levels, levels.begin(), &NamedLevel::level);
  const auto within = pools_within(*a.trials, levels, options, chapter.measured.random("ceiling"));
  const auto against =
      pools_against(*b.trials, a.signature, levels, options, chapter.measured.random("pools"));

  Figure figure{
      "pool_size", "Shared variance and the number of observers",
      fmt::format(
          "Pools of {1} against all {0}, and pools of {0} against a disjoint half of {0}; mean and SD over "
          "pools. The band is "
          "the ceiling: what two disjoint halves of {0} share. The curve's shape is fitted to {0}, and only "
          "its height "
          "to {1}. Corrected values are not clipped at 1. After Figure 5B and D of Djambazovska et al.",
          a.name, b.name)};
  const bool alike = did_alike(*a.trials, *b.trials);
  if (!alike)
    figure.caption +=
        " The raw values are not extrapolated, since the two groups' members did very different numbers of "
        "trials.";
  ResultTable table{"pool_size", "Ceilings, and the limits for unlimited observers", {}, true};
  for (const auto& [kind, measure] :
       {std::pair("raw", &PoolPoint::raw), std::pair("noise-corrected", &PoolPoint::corrected)}) {
    for (std::size_t i = 0; i < levels.size(); ++i) {
      const bool extrapolated = alike || measure == &PoolPoint::corrected;
      const PoolCurves curves = extrapolate_pools(
          within[i], extrapolated ? against[i] : std::vector<PoolPoint>(), measure, options.form);
      const Estimate ceiling = within[i].empty() ? Estimate() : within[i].back().*measure;
      const double limit = curves.other.limit();
      const Range sizes{1, 4.0 * std::max(a.trials->observers.size() / 2, b.trials->observers.size())};
      figure.panels.push_back(
          {.title = fmt::format("{}, {}", chapter.levels[i].title(), kind),
           .note = "Ceiling " + readable(ceiling.value) +
                   (extrapolated ? fmt::format("; limit for {} {}", b.name, readable(limit)) : ""),
           .x = {.title = "Observers in the pool", .logarithmic = true},
           .y = {.title = "Shared variance", .shown = {0, 1}, .allowed = {0, 1.4}},
           .series = {{"ceiling",
                       Style::level,
                       colors::teal,
                       {{.y = ceiling.value, .y_error = around(ceiling.value, ceiling.spread.sd)}}},
                      {a.name + ", fit", Style::dashes, colors::teal,
                       trace([&](double x) { return curves.reference.at(x); }, sizes), false},
                      {b.name + ", fit", Style::dashes, colors::brown,
                       trace([&](double x) { return curves.other.at(x); }, sizes), false},
                      pool_points(a.name + " with " + a.name, colors::teal, within[i], measure),
                      pool_points(b.name + " with " + a.name, colors::brown, against[i], measure)},
           .width = 200,
           .height = 100});
      table.sheet.add(Fields{{"level", chapter.levels[i].name},
                             {"measure", kind},
                             {"shared", (against[i].back().*measure).value},
                             {"ceiling", ceiling.value},
                             {"ceiling_sd", ceiling.spread.sd},
                             {"pooled_reliability", reliability(a.signature, levels[i])},
                             {"limit", limit},
                             {"above_1", limit > 1},
                             {"limit_over_ceiling", limit / ceiling.value},
                             {"reference_limit", curves.reference.limit()}} +
                      (extrapolated ? curve_fields(curves.other) : Fields()));
    }
  }
  section.figures.push_back(std::move(figure));
  section.tables.push_back(std::move(table));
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
        if ((*a)->is_two_choice() == (*b)->is_two_choice())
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
  if (chapter.first->trials && chapter.second->trials) add_pools(chapter, section);
  add_pair_tables(chapter, section);

  ResultTable consistency{"consistency", "Error consistency, and the scores of the d′ signatures", {}, true};
  for (const System* system : chapter.scored) {
    if (system->trials) add_trial_measures(chapter, *system, consistency.sheet);
  }
  section.tables.push_back(std::move(consistency));
  return section;
}

}  // namespace stimforge::analysis
