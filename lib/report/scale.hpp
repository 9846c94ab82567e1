#pragma once

#include "stimforge/report/figure.hpp"

namespace stimforge::analysis {

struct Tick {
  double value;
  std::string label;
};

/// An axis fitted to its values, with round ticks.
class AxisScale {
 public:
  /// `length` is in points, and sets how many ticks fit.
  AxisScale(const Axis& axis, ValueView values, double length);

  /// 0 at the low end, 1 at the high end.
  [[nodiscard]] double share(double value) const;
  [[nodiscard]] double clamped(double value) const;
  [[nodiscard]] const Range& range() const { return range_; }
  /// A run of equal category names gets one tick, at its middle.
  [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  void fit_categories(const std::vector<std::string>& names);
  void fit_linear(const Axis& axis, double length);
  void fit_logarithmic();

  bool logarithmic_;
  Range range_;
  std::vector<Tick> ticks_;
};

}  // namespace stimforge::analysis
