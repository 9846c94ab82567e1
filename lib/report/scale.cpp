#include "stimforge/report/scale.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace stimforge::analysis {
namespace {

constexpr double points_per_tick = 21;
constexpr double slack = 1e-9;

double round_step(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * decade >= least * (1 - slack)) return multiple * decade;
  }
  return 10 * decade;
}

std::string power_of_ten(int exponent) {
  if (exponent >= 0 && exponent <= 4) return readable(std::pow(10, exponent));
  return fmt::format("1e{}", exponent);
}

}  // namespace

AxisScale::AxisScale(const Axis& axis, ValueView values, double length)
    : logarithmic_(axis.logarithmic), range_(axis.shown) {
  for (const double value : values) {
    if (!std::isfinite(value) || (logarithmic_ && value <= 0)) continue;
    range_ = {std::fmin(range_.low, value), std::fmax(range_.high, value)};
  }
  if (!defined(range_.low + range_.high)) range_ = {logarithmic_ ? 1.0 : 0.0, logarithmic_ ? 10.0 : 1.0};
  range_ = {std::fmin(std::fmax(range_.low, axis.allowed.low), axis.allowed.high),
            std::fmax(std::fmin(range_.high, axis.allowed.high), axis.allowed.low)};
  if (!axis.categories.empty()) {
    fit_categories(axis.categories);
  } else if (logarithmic_) {
    fit_logarithmic();
  } else {
    fit_linear(axis, length);
  }
}

void AxisScale::fit_categories(const std::vector<std::string>& names) {
  range_ = {-0.5, names.size() - 0.5};
  for (std::size_t first = 0, end = 0; first < names.size(); first = end) {
    while (end < names.size() && names[end] == names[first]) ++end;
    ticks_.push_back({(first + end - 1) / 2.0, names[first]});
  }
}

void AxisScale::fit_linear(const Axis& axis, double length) {
  if (!is_real_spread(range_.high - range_.low, range_.high))
    range_ = around(range_.low, std::max(std::abs(range_.low) / 10, 0.01));
  const double step = round_step((range_.high - range_.low) / std::max(2.0, length / points_per_tick));
  const long first = std::lround(std::floor(range_.low / step + slack));
  const long last = std::lround(std::ceil(range_.high / step - slack));
  range_ = {std::fmax(first * step, axis.allowed.low), std::fmin(last * step, axis.allowed.high)};
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + slack)));
  for (long count = first; count <= last; ++count) {
    const double value = count * step;
    if (share(value) < -slack || share(value) > 1 + slack) continue;
    ticks_.push_back({value, fmt::format("{}{:.{}f}", count < 0 ? "−" : "", std::abs(value), decimals)});
  }
}

void AxisScale::fit_logarithmic() {
  range_ = {range_.low / 1.25, range_.high * 1.25};
  const double decades = std::log10(range_.high / range_.low);
  const int stride = std::max(1, static_cast<int>(std::ceil(decades / 5)));
  for (int exponent = std::floor(std::log10(range_.low)); exponent <= std::log10(range_.high); ++exponent) {
    for (int multiple = 1; multiple < (decades < 5 ? 10 : 2); ++multiple) {
      const double value = multiple * std::pow(10, exponent);
      if (value < range_.low || value > range_.high) continue;
      const bool between = decades < 2.2 && (multiple == 2 || multiple == 5);
      const bool labelled = multiple == 1 && exponent % stride == 0;
      ticks_.push_back({value, labelled ? power_of_ten(exponent) : between ? readable(value) : ""});
    }
  }
}

double AxisScale::share(double value) const {
  if (logarithmic_) return std::log(value / range_.low) / std::log(range_.high / range_.low);
  return (value - range_.low) / (range_.high - range_.low);
}

double AxisScale::clamped(double value) const { return std::clamp(value, range_.low, range_.high); }

}  // namespace stimforge::analysis
