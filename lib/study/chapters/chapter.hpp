#pragma once

#include <fmt/core.h>

#include "stimforge/report/colors.hpp"
#include "stimforge/study/measurements.hpp"

namespace stimforge::analysis {

struct NamedLevel {
  /// "condition" or "image"
  std::string name;
  Level level;

  /// "Condition level"
  [[nodiscard]] std::string title() const;
};

/// What the report's sections share.
struct Chapter {
  Chapter(const Measurements& measurements, const Progress& reporting);

  [[nodiscard]] Resampling resampling() const;
  /// The bootstrap's SD about the value, or its 95% interval.
  [[nodiscard]] Range error_bar(const Estimate& estimate) const;
  /// What error_bar() shows, for captions.
  [[nodiscard]] std::string error_bar_meaning() const;
  /// The value and its bootstrap, as columns.
  [[nodiscard]] Fields estimate_fields(const std::string& name, const Estimate& estimate) const;
  /// "two-choice accuracy (SVM, ratio rule)"
  [[nodiscard]] std::string measure_of(const System& system) const;
  [[nodiscard]] double chance_of(const System& system) const;
  /// Its id, category and condition.
  [[nodiscard]] std::string describe_stimulus(int stimulus) const;
  /// The condition that others are held against.
  [[nodiscard]] int baseline() const;
  /// The styles that count as out of domain.
  [[nodiscard]] Indices tested_styles() const;

  const Measurements& measured;
  const Study& study;
  const Labels& labels;
  const Progress& progress;
  /// Conditions, if there are enough to correlate, then images.
  std::vector<NamedLevel> levels;
  /// The systems with a signature.
  std::vector<const System*> scored;
  /// Those that get figures of their own: among many models, only the first few.
  std::vector<const System*> featured;
  /// The pair that is compared; null if there are not two.
  const System* first = nullptr;
  const System* second = nullptr;
  /// Whether others are asked to explain what the pair shares: two groups of observers, or a pair by choice.
  bool explains_pair = false;
};

Series chance_line(double chance);
/// Points along a function, evenly spaced on a logarithmic or linear axis.
std::vector<Mark> trace(const std::function<double(double)>& function, Range over, bool logarithmic = true);
/// The standard error of each stimulus's accuracy over its trials; undefined for a decoder.
Values stimulus_errors(const System& system);
Fields curve_fields(const Curve& curve);
Fields test_fields(const GatedTest& result);
/// "paired t(9) = 1.86, p = 0.096"
std::string describe_test(const TestResult& test);
/// Of a system's bars and points.
const std::string& color_of(const System& system);

}  // namespace stimforge::analysis
