// COCO's masks are defined by how its API rounds: vertices snap to a grid five times finer than the pixels,
// each edge becomes a digital line on that grid, and a pixel column toggles where a line passes its centre.
#include "stimforge/dataset/coco/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stimforge/core/limits.hpp"
#include "stimforge/dataset/coco/run_lengths.hpp"

namespace stimforge {
namespace {

constexpr int fineness = 5;
/// The centre of pixel column x lies between fine columns 5x + 2 and 5x + 3.
constexpr int before_centre = 2;

/// Truncates towards zero, as the reference does; this differs from rounding for negative values.
int snap(double value) { return static_cast<int>(std::trunc(value + 0.5)); }

/// The smaller fine row of the two line points on either side of the gap after fine column `gap`.
int row_at_gap(cv::Point from, cv::Point to, int gap) {
  const bool is_steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
  if (is_steep ? from.y > to.y : from.x > to.x) std::swap(from, to);
  if (!is_steep) {
    const double slope = static_cast<double>(to.y - from.y) / (to.x - from.x);
    return std::min(snap(from.y + slope * (gap - from.x)), snap(from.y + slope * (gap + 1 - from.x)));
  }
  const double slope = static_cast<double>(to.x - from.x) / (to.y - from.y);
  const auto has_passed = [&](int step) { return (snap(from.x + slope * step) > gap) == (slope > 0); };
  // The exact crossing, then the step that the rounded arithmetic really takes.
  int step = std::clamp(static_cast<int>((gap + 0.5 - from.x) / slope), 0, to.y - from.y - 1);
  while (step > 0 && has_passed(step)) --step;
  while (step + 1 < to.y - from.y && !has_passed(step + 1)) ++step;
  return from.y + step;
}

void add_toggles(cv::Point from, cv::Point to, cv::Size size, std::vector<std::int64_t>& toggles) {
  const auto [left, right] = std::minmax(from.x, to.x);
  const int first_column = std::max(left - before_centre + fineness - 1, 0) / fineness;
  for (int x = first_column; x < size.width && x * fineness + before_centre < right; ++x) {
    const int fine_row = row_at_gap(from, to, x * fineness + before_centre);
    const int y = std::clamp((fine_row - before_centre + fineness - 1) / fineness, 0, size.height);
    toggles.push_back(static_cast<std::int64_t>(x) * size.height + y);
  }
}

std::vector<cv::Point> fine_vertices(const Polygon& coordinates) {
  constexpr double farthest = 1e7;
  if (coordinates.size() % 2 != 0) fail("a polygon has an odd count of numbers, {}", coordinates.size());
  std::vector<cv::Point> vertices;
  for (std::size_t i = 0; i < coordinates.size(); i += 2) {
    const double x = coordinates[i];
    const double y = coordinates[i + 1];
    if (!(std::abs(x) <= farthest && std::abs(y) <= farthest))
      fail("a polygon reaches ({}, {}), far outside", x, y);
    vertices.emplace_back(snap(fineness * x), snap(fineness * y));
  }
  if (vertices.size() < 3) vertices.clear();
  return vertices;
}

/// The pixel columns that its edges cross, which is the work of filling it.
std::int64_t count_crossings(const std::vector<cv::Point>& vertices, cv::Size size) {
  const auto column = [&](std::size_t i) {
    return std::clamp(vertices[i % vertices.size()].x / fineness, 0, size.width);
  };
  std::int64_t count = 0;
  for (std::size_t i = 0; i < vertices.size(); ++i) count += std::abs(column(i + 1) - column(i));
  return count;
}

RunMask fill(const std::vector<cv::Point>& vertices, cv::Size size) {
  std::vector<std::int64_t> toggles;
  for (std::size_t i = 0; i < vertices.size(); ++i)
    add_toggles(vertices[i], vertices[(i + 1) % vertices.size()], size, toggles);
  std::ranges::sort(toggles);
  toggles.push_back(size.area());
  std::adjacent_difference(toggles.begin(), toggles.end(), toggles.begin());
  return from_run_lengths(toggles, size);
}

}  // namespace

RunMask rasterise_polygons(const std::vector<Polygon>& polygons, cv::Size size) {
  constexpr std::int64_t most_crossings = 20'000'000;
  std::vector<std::vector<cv::Point>> outlines;
  std::int64_t crossings = 0;
  for (const Polygon& polygon : polygons)
    crossings += count_crossings(outlines.emplace_back(fine_vertices(polygon)), size);
  if (crossings > most_crossings) fail("its outline is over the limit of {} pixels", most_crossings);
  std::vector<RunMask::Run> runs;
  for (const auto& outline : outlines) std::ranges::copy(fill(outline, size).runs, std::back_inserter(runs));
  return RunMask::union_of(std::move(runs));
}

}  // namespace stimforge
