#include <algorithm>

#include "stimforge/study/chapters/chapters.hpp"

namespace stimforge::analysis {
namespace {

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

}  // namespace

void add_pool_size(const Chapter& chapter, Section& section) {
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

}  // namespace stimforge::analysis
