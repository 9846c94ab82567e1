#include "stimforge/study/chapters/chapter.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"

namespace stimforge::analysis {
namespace {

constexpr int most_featured_models = 6;
constexpr int fewest_conditions = 3;

}  // namespace

std::string NamedLevel::title() const {
  return level.conditions != nullptr ? "Condition level" : "Image level";
}

Chapter::Chapter(const Measurements& measurements, const Progress& reporting)
    : measured(measurements), study(measurements.study), labels(measurements.labels()), progress(reporting) {
  const ComparisonOptions& options = study.comparison;
  if (labels.condition.levels() >= fewest_conditions)
    levels.push_back({"condition", {&labels.condition, options.correlation}});
  levels.push_back({"image", {nullptr, options.correlation}});

  int models = 0;
  for (const System& system : measured.systems) {
    if (system.has_signature()) scored.push_back(&system);
    const bool paired = std::ranges::count(options.pair, system.name) > 0;
    if (paired && !system.has_signature())
      fail("'{}' cannot be compared while the decoder is off", system.name);
    if (!system.is_model() || ++models <= most_featured_models || paired) featured.push_back(&system);
  }
  if (scored.size() < 2) return;
  first = options.pair.empty() ? scored[0] : measured.find(options.pair[0]);
  second = options.pair.empty() ? scored[1] : measured.find(options.pair[1]);
  explains_pair = !options.pair.empty() || second->trials;
}

Resampling Chapter::resampling() const {
  return {study.comparison.bootstraps, study.comparison.permutations, measured.random("bootstrap")};
}

Range Chapter::error_bar(const Estimate& estimate) const {
  return study.comparison.interval ? Range{estimate.spread.low, estimate.spread.high}
                                   : around(estimate.value, estimate.spread.sd);
}

std::string Chapter::error_bar_meaning() const {
  return fmt::format("{} over {} bootstrap draws of the images",
                     study.comparison.interval ? "the 95% interval" : "the SD", study.comparison.bootstraps);
}

Fields Chapter::estimate_fields(const std::string& name, const Estimate& estimate) const {
  const Spread& spread = estimate.spread;
  const Fields fields = {{name, estimate.value}, {name + "_sd", spread.sd}};
  if (study.comparison.interval)
    return fields + Fields{{name + "_low", spread.low}, {name + "_high", spread.high}};
  return fields + Fields{{name + "_least", spread.least}, {name + "_greatest", spread.greatest}};
}

std::string Chapter::measure_of(const System& system) const {
  if (system.trials) return system.is_two_choice() ? "two-choice accuracy" : "n-way accuracy";
  if (!measured.decoder) return "";
  const DecoderOptions& options = measured.decoder->options();
  return fmt::format(
      "two-choice accuracy ({}, {} rule)",
      options.kind == DecoderKind::svm ? "SVM" : decoder_names()[static_cast<int>(options.kind)],
      rule_names()[static_cast<int>(options.rule_used())]);
}

double Chapter::chance_of(const System& system) const {
  return system.is_two_choice() ? 0.5 : 1.0 / labels.category.levels();
}

std::string Chapter::describe_stimulus(int stimulus) const {
  return fmt::format("{} · {}, {}", labels.ids[stimulus], labels.category.name_of(stimulus),
                     labels.condition.name_of(stimulus));
}

int Chapter::baseline() const { return baseline_condition(labels, study.stimuli.baseline); }

Indices Chapter::tested_styles() const {
  const TransferStudy& options = study.transfer;
  return indices_where(labels.condition.levels(), [&](int style) {
    const std::string& name = labels.condition.names[style];
    return options.styles.empty() ? name != options.splits.train
                                  : std::ranges::count(options.styles, name) > 0;
  });
}

Series chance_line(double chance) { return {"chance", Style::dashed_level, colors::gray, {{.y = chance}}}; }

std::vector<Mark> trace(const std::function<double(double)>& function, Range over, bool logarithmic) {
  constexpr int steps = 48;
  std::vector<Mark> marks;
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    const double x = logarithmic ? over.low * std::pow(over.high / over.low, share)
                                 : std::lerp(over.low, over.high, share);
    if (const double y = function(x); defined(y)) marks.push_back({x, y});
  }
  return marks;
}

Values stimulus_errors(const System& system) {
  Values errors(system.signature.accuracy.size(), undefined);
  if (system.trials)
    std::ranges::transform(tally_by_stimulus(*system.trials), errors.begin(), &Tally::standard_error);
  return errors;
}

Fields curve_fields(const Curve& curve) {
  Values squares = curve.residuals;
  for (double& residual : squares) residual *= residual;
  return {{"fit", curve.describe()},
          {"converged", curve.converged},
          {"r_squared", curve.r_squared},
          {"mean_residual", mean(curve.residuals)},
          {"rms_residual", std::sqrt(mean(squares))}};
}

Fields test_fields(const GatedTest& result) {
  const TestResult& test = result.test;
  return {{"difference", result.mean_difference},
          {"difference_sd", result.sd_difference},
          {"normality_p_a", result.first.p},
          {"normality_p_b", result.second.p},
          {"test", test.name},
          {"n", test.count},
          {"statistic", test.statistic},
          {"df", test.degrees_of_freedom},
          {"z", test.z},
          {"p", test.p}};
}

std::string describe_test(const TestResult& test) {
  if (!defined(test.degrees_of_freedom)) return fmt::format("{} test, {}", test.name, readable_p(test.p));
  return fmt::format("{}({}) = {}, {}", test.name, readable(test.degrees_of_freedom),
                     readable(test.statistic), readable_p(test.p));
}

const std::string& color_of(const System& system) {
  if (system.trials) return colors::brown;
  return system.responses ? colors::purple : colors::blue;
}

}  // namespace stimforge::analysis
