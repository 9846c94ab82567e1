#include <algorithm>

#include "stimforge/report/results_folder.hpp"
#include "stimforge/study/chapters/chapters.hpp"

namespace stimforge::analysis {
namespace {

/// Curves are drawn no further beyond the recorded sites than this.
constexpr double furthest_drawn = 1000;
constexpr double panel_side = 112;
const Axis neural_axis{.title = "Fraction explained", .shown = {0, 0.1}, .allowed = {-1, 1}};

enum TableIndex { scaling_table, window_table, site_table };

Mark spread_mark(double x, const Spread& spread) {
  return {.x = x, .y = spread.mean, .y_error = around(spread.mean, spread.sd)};
}

/// One recording's figure, and its rows in the section's tables.
class RecordingFigure {
 public:
  RecordingFigure(const Cast& cast, const RecordingFindings& found, Section& section)
      : cast_(cast),
        options_(cast.study.neural),
        found_(found),
        system_(*found.system),
        responses_(*system_.responses),
        section_(section),
        figure_{"neural_" + file_name_for(system_.name), "Decoding " + system_.name, ""} {
    add_sites();
    add_windows();
    if (found.accuracy) add_scaling(*found.accuracy);
    if (!found.explained.empty())
      figure_.caption +=
          "Fractions are corrected for the observers' noise, but not for the recording's own. ";
    figure_.caption += "After Figure 6 of Djambazovska et al.";
    section.figures.push_back(std::move(figure_));
  }

 private:
  Sheet& sheet(TableIndex table) { return section_.tables[table].sheet; }

  void add(Panel panel, const std::string& caption) {
    panel.width = panel.height = panel_side;
    figure_.panels.push_back(std::move(panel));
    if (!caption.empty()) figure_.caption += fmt::format("({}) {} ", panel_letters(figure_).back(), caption);
  }

  void add_sites() {
    const Values& reliabilities = responses_.reliabilities;
    Indices order = defined_in_both(reliabilities, reliabilities);
    std::ranges::stable_sort(order, std::greater(), [&](int site) { return reliabilities[site]; });
    const auto is_used = [&](int site) { return std::ranges::binary_search(responses_.sites, site); };
    Series used{"site used", Style::cloud, colors::purple};
    Series unused{"site left out", Style::cloud, colors::gray};
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
      (is_used(order[rank]) ? used : unused)
          .marks.push_back({.x = rank + 1.0,
                            .y = reliabilities[order[rank]],
                            .label = fmt::format("site {}", order[rank] + 1),
                            .radius = 1.6});
    }
    for (int site = 0; site < std::ssize(reliabilities); ++site) {
      sheet(site_table)
          .add({{"recording", system_.name},
                {"site", site + 1},
                {"reliability", reliabilities[site]},
                {"used", is_used(site)}});
    }
    if (order.empty()) return;
    add({.title = "Sites",
         .note = "Median of those used: " + readable(found_.median_reliability),
         .x = {"Rank"},
         .y = {.title = "Split-half reliability", .shown = {0, 1}, .allowed = {-1, 1}},
         .series = {used, unused}},
        "Each site's reliability across stimuli.");
  }

  void add_windows() {
    if (found_.windows.empty()) return;
    const bool judged = can_halve(responses_.recording.trials);
    const auto radius = [&](double width) {
      return 4.2 * std::sqrt(width / std::ranges::max(options_.window_widths));
    };
    Series points{.name = "window", .in_legend = false};
    for (const WindowFindings& one : found_.windows) {
      const Window& window = one.window;
      sheet(window_table)
          .add(Fields{{"recording", system_.name},
                      {"start_ms", window.start},
                      {"end_ms", window.end},
                      {"accuracy", one.accuracy},
                      {"error", one.error},
                      {"self_consistency", one.consistency},
                      {"kept", one.kept}} +
               estimate_fields("explained", one.explained));
      if (!one.kept) continue;
      points.marks.push_back({.x = one.accuracy,
                              .y = found_.explains ? one.explained.value : one.consistency,
                              .label = fmt::format("{} to {} ms", window.start, window.end),
                              .x_error = around(one.accuracy, one.error),
                              .y_error = error_bar(cast_, one.explained),
                              .color = "#b5b5b5",
                              .value = window.start,
                              .radius = radius(window.end - window.start)});
    }
    std::ranges::stable_sort(points.marks, std::greater(), &Mark::radius);
    Panel panel{.title = "Time windows",
                .note = judged ? fmt::format("{} of {} are self-consistent", points.marks.size(),
                                             found_.windows.size())
                               : "Self-consistency is undefined",
                .x = {"Decoding accuracy"},
                .y = found_.explains ? neural_axis : Axis{"Self-consistency"},
                .series = {points},
                .color_scale = {"Start (ms)"}};
    for (const double width : options_.window_widths)
      panel.series.push_back(
          {fmt::format("{} ms wide", width), Style::rings, colors::ink, {{.radius = radius(width)}}});
    const std::string shown =
        judged
            ? fmt::format("Windows whose decoded image-level signature has a split-half reliability above {}",
                          options_.least_consistency)
            : "Every window";
    if (judged || found_.explains)
      add(std::move(panel),
          shown + (found_.explains
                       ? ", and the image-level fraction that each explains of what the pair shares."
                       : "."));
  }

  void add_scaling(const AccuracyScaling& accuracy) {
    const double needed = accuracy.sites_needed.value;
    drawn_ = {1.0 * accuracy.sites.front(), std::fmin(std::fmax(needed, 2.0 * accuracy.sites.back()),
                                                      furthest_drawn * responses_.sites.size())};
    add_accuracy(accuracy);
    for (const LevelScaling& level : found_.explained) add_explained(level, needed);
    if (!found_.explained.empty()) add_trials();
  }

  void add_accuracy(const AccuracyScaling& scaling) {
    const Estimate& needed = scaling.sites_needed;
    Series points{"recorded", Style::dots, colors::purple};
    for (std::size_t i = 0; i < scaling.sites.size(); ++i)
      points.marks.push_back(spread_mark(scaling.sites[i], scaling.accuracy[i]));
    Panel panel{.title = "Accuracy",
                .x = {.title = "Sites", .logarithmic = true},
                .y = {.title = "Decoding accuracy", .allowed = {0, 1}},
                .series = {points,
                           {"fit", Style::dashes, colors::red,
                            trace([&](double x) { return scaling.curve.predict_share(x).value; }, drawn_)},
                           chance_line(0.5)}};
    Fields row = {
        {"recording", system_.name}, {"quantity", "accuracy"}, {"recorded", scaling.accuracy.back().mean}};
    if (found_.goal != nullptr) {
      const System* goal = found_.goal->system;
      const Inference& wanted = found_.goal->performance().breakdown.overall;
      panel.series.insert(panel.series.begin(),
                          {"accuracy of " + goal->name,
                           Style::level,
                           colors::brown,
                           {{.y = wanted.value, .y_error = {wanted.low, wanted.high}}}});
      panel.note = defined(needed.value) ? fmt::format("Matches {} at {} sites (95%: {} to {})", goal->name,
                                                       readable(std::round(needed.value)),
                                                       readable(std::round(needed.spread.low)),
                                                       readable(std::round(needed.spread.high)))
                                         : "Never matches " + goal->name;
      row = row + Fields{{"extrapolated", wanted.value},
                         {"at_sites", needed.value},
                         {"at_sites_low", needed.spread.low},
                         {"at_sites_high", needed.spread.high},
                         {"times_recorded_sites", needed.value / scaling.sites.back()}};
    }
    sheet(scaling_table).add(row + curve_fields(scaling.curve));
    add(std::move(panel),
        fmt::format("Mean and SD over {} subsets of the sites, fitted by a + b ln n.", options_.draws));
  }

  void add_explained(const LevelScaling& found, double needed) {
    const ExplainedScaling& scaling = found.scaling;
    const NamedLevel& level = *found.level;
    Series recorded{"recorded", Style::dots, colors::purple};
    Series unlimited{"with unlimited trials", Style::rings, colors::purple};
    for (const TrialScaling& point : scaling.by_sites) {
      recorded.marks.push_back(spread_mark(point.sites, point.explained.back()));
      unlimited.marks.push_back({1.0 * point.sites, point.curve.limit()});
    }
    const Prediction& matched = found.matched;
    const std::string sites = readable(std::round(needed)) + " sites";
    sheet(scaling_table)
        .add(Fields{{"recording", system_.name},
                    {"quantity", "explained, " + level.name + " level"},
                    {"recorded", recorded.marks.back().y},
                    {"unlimited_trials", found.unlimited},
                    {"extrapolated", matched.value},
                    {"capped", matched.capped},
                    {"at_sites", needed},
                    {"times_recorded_sites", matched.times_x}} +
             curve_fields(scaling.curve));
    add({.title = title_of(level),
         .note = defined(needed) ? fmt::format("At {}: {}{}", sites, readable(matched.value),
                                               matched.capped ? " (capped)" : "")
                                 : "",
         .x = {.title = "Sites", .logarithmic = true},
         .y = neural_axis,
         .series = {recorded,
                    unlimited,
                    {"fit", Style::dashes, colors::red,
                     trace([&](double x) { return scaling.curve.predict_share(x).value; }, drawn_)},
                    {"at the matching number of sites", Style::dots, colors::red,
                     std::vector<Mark>(defined(needed) ? 1 : 0, {needed, matched.value})}}},
        fmt::format("The {}-level fraction explained of the variance that {} and {} share; the fit runs "
                    "through the limits for unlimited trials.",
                    level.name, cast_.first->name, cast_.second->name));
  }

  void add_trials() {
    const std::vector<LevelScaling>& by_level = found_.explained;
    Panel panel{.title = "Trials",
                .note = fmt::format("With {} sites", by_level.back().scaling.by_sites.back().sites),
                .x = {.title = "Trials of each stimulus", .logarithmic = true},
                .y = neural_axis};
    for (const LevelScaling& found : by_level) {
      const TrialScaling& scaling = found.scaling.by_sites.back();
      if (scaling.trials.size() < 2) return;
      const std::string& color = found.level->level.conditions == nullptr ? colors::teal : distinct_color(4);
      Series points{found.level->name + " level", Style::dots, color};
      for (std::size_t step = 0; step < scaling.trials.size(); ++step)
        points.marks.push_back(spread_mark(scaling.trials[step], scaling.explained[step]));
      panel.series.push_back({points.name + ", fit", Style::dashes, color,
                              trace([&](double x) { return scaling.curve.at(x); },
                                    {scaling.trials.front(), 10 * scaling.trials.back()}),
                              false});
      panel.series.push_back(std::move(points));
    }
    add(std::move(panel),
        "How those limits are found. One is undefined where the points show no sign of levelling off.");
  }

  const Cast& cast_;
  const NeuralOptions& options_;
  const RecordingFindings& found_;
  const System& system_;
  const Responses& responses_;
  Section& section_;
  Figure figure_;
  /// The numbers of sites that curves are drawn over.
  Range drawn_;
};

}  // namespace

Section neural_section(const Findings& findings) {
  Section section{"Neural data",
                  {},
                  {{"site_scaling", "Extrapolation to more sites and trials", {}, true},
                   {"windows", "Time windows"},
                   {"sites", "Site reliability"}}};
  for (const RecordingFindings& found : findings.recordings)
    const RecordingFigure figure(findings.cast, found, section);
  return section;
}

}  // namespace stimforge::analysis
