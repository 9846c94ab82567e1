#include "stimforge/operator/curve.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {
namespace {

constexpr std::size_t max_points = 65'536;

}  // namespace

CurvePoints parse_curve(std::string_view text) {
  CurvePoints curve;
  for (const std::string& point : split(text, ',')) {
    const std::vector<std::string> cells = split(point, ':');
    const auto x = cells.size() == 2 ? parse_number(cells[0]) : std::nullopt;
    const auto y = cells.size() == 2 ? parse_number(cells[1]) : std::nullopt;
    if (!x || !y) fail("'{}' is not a point; write two numbers, as in 128:21.5", point);
    curve.points.push_back({*x, *y});
  }
  if (curve.points.size() < 2 || curve.points.size() > max_points)
    fail("a curve takes 2 to {} points, not {}", max_points, curve.points.size());
  std::ranges::stable_sort(curve.points, {}, &CurvePoints::Point::x);
  return curve;
}

std::string to_string(const CurvePoints& curve) {
  std::string text;
  for (const auto& [x, y] : curve.points) text += fmt::format("{}{}:{}", text.empty() ? "" : ",", x, y);
  return text;
}

}  // namespace stimforge
