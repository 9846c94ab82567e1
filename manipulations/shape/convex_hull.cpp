#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <opencv2/imgproc.hpp>

#include "stimforge/manipulations/shape/support/ink.hpp"

namespace stimforge {
namespace {

// A pixel with coverage c lies c - 1/2 inside an antialiased edge. Each side of the hull is pushed out just
// far enough to give every pixel that depth, and coverage is read back from the depth under the nearest side.
// So the hull is nowhere fainter than the mask, and each of its gray levels is convex.

struct Side {
  cv::Point2d normal;
  /// Coverage, before clipping, is this less the pixel's distance along the normal.
  double reach;
};

/// Those that are brighter than all before them, from one end of their row or the other.
std::vector<cv::Point> outermost_pixels(const cv::Mat_<uchar>& mask, const cv::Rect& box) {
  std::vector<cv::Point> pixels;
  for (int y = box.y; y < box.br().y; ++y) {
    for (const int step : {1, -1}) {
      uchar brightest = 0;
      for (int x = step > 0 ? box.x : box.br().x - 1; x >= box.x && x < box.br().x && brightest < 255;
           x += step) {
        if (mask(y, x) <= brightest) continue;
        brightest = mask(y, x);
        pixels.emplace_back(x, y);
      }
    }
  }
  return pixels;
}

std::vector<Side> hull_sides(const cv::Mat_<uchar>& mask, const cv::Rect& box) {
  constexpr int even_directions = 180;
  const std::vector<cv::Point> pixels = outermost_pixels(mask, box);
  std::vector<Side> sides;
  sides.reserve(even_directions);
  for (int i = 0; i < even_directions; ++i) {
    const double angle = 2 * std::numbers::pi * i / even_directions;
    sides.push_back({{std::cos(angle), std::sin(angle)}, 0});
  }
  std::vector<cv::Point> corners;
  cv::convexHull(pixels, corners);
  for (std::size_t i = 0; i < corners.size() && corners.size() > 1; ++i) {
    const cv::Point2d along = corners[(i + 1) % corners.size()] - corners[i];
    sides.push_back({cv::Point2d(along.y, -along.x) / cv::norm(along), 0});
  }
  for (Side& side : sides) {
    side.reach = -std::numeric_limits<double>::infinity();
    for (const cv::Point& pixel : pixels)
      side.reach = std::max(side.reach, side.normal.dot(pixel) + mask(pixel) / 255.0);
  }
  return sides;
}

/// The columns of row `y`, within `box`, whose coverage is at least `least`.
cv::Range columns_covered(const std::vector<Side>& sides, int y, double least, const cv::Rect& box) {
  double first = box.x;
  double last = box.br().x - 1;
  for (const Side& side : sides) {
    const double room = side.reach - least - side.normal.y * y + 1e-6;
    const double limit = room / std::max(std::abs(side.normal.x), 1e-12);
    if (side.normal.x > 0) {
      last = std::min(last, limit);
    } else {
      first = std::max(first, -limit);
    }
  }
  return first > last ? cv::Range(0, 0) : cv::Range(cvCeil(first), cvFloor(last) + 1);
}

cv::Mat hull_of(const cv::Mat& mask) {
  cv::Mat_<uchar> hull(mask.size(), 0);
  const cv::Rect box = cv::boundingRect(mask);
  if (box.empty()) return hull;
  const std::vector<Side> sides = hull_sides(mask, box);
  for (int y = box.y; y < box.br().y; ++y) {
    const cv::Range touched = columns_covered(sides, y, 0, box);
    const cv::Range solid = columns_covered(sides, y, 1, box);
    for (int x = touched.start; x < touched.end; ++x) {
      double coverage = 1;
      if (x < solid.start || x >= solid.end) {
        for (const Side& side : sides)
          coverage = std::min(coverage, side.reach - side.normal.dot(cv::Point(x, y)));
      }
      hull(y, x) = cv::saturate_cast<uchar>(255 * coverage);
    }
  }
  return hull;
}

Scene convex_hull(const Scene& scene, const InkOptions& options, StepInputs& /*inputs*/) {
  return draw_shape(scene, hull_of(scene.mask), options);
}

}  // namespace

Operator declare_convex_hull() {
  return shape_declaration<InkOptions>(
      "convex_hull", "Draws the convex hull of all the object's parts in solid ink.", convex_hull);
}

}  // namespace stimforge
