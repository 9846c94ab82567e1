#include "geometry.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/manipulations/builtin.hpp"
#include "stimforge/manipulations/shape/support/centre_lines.hpp"
#include "stimforge/operator/chain.hpp"
#include "support/checks.hpp"

namespace stimforge::test {
namespace {

cv::Mat grown(const cv::Mat& shape, int pixels) {
  cv::Mat result;
  cv::dilate(shape, result, {}, {-1, -1}, pixels);
  return result;
}

/// The pixels at least half covered, and the holes in them of under `pinhole` pixels.
cv::Mat solid_pixels(const cv::Mat& mask, double pinhole) {
  cv::Mat solid;
  cv::copyMakeBorder(mask > 127, solid, 1, 1, 1, 1, cv::BORDER_CONSTANT);
  cv::Mat gaps;
  cv::Mat_<int> statistics;
  cv::Mat centroids;
  const int count = cv::connectedComponentsWithStats(~solid, gaps, statistics, centroids, 4);
  for (int gap = 1; gap < count; ++gap) {
    if (gap != gaps.at<int>(0, 0) && statistics(gap, cv::CC_STAT_AREA) < pinhole)
      solid.setTo(255, gaps == gap);
  }
  return solid({1, 1, mask.cols, mask.rows}).clone();
}

/// The part that `point` lies in, or 0. A part reaches from its pixels' centres to the outline between them
/// and their outside neighbours, so a point in it is less than a pixel from one of them.
int part_at(const cv::Mat_<int>& parts, const cv::Point2f& point) {
  for (const int y : {cvFloor(point.y), cvCeil(point.y)}) {
    for (const int x : {cvFloor(point.x), cvCeil(point.x)}) {
      const bool is_near =
          cv::Rect({}, parts.size()).contains(cv::Point(x, y)) && cv::norm(point - cv::Point2f(x, y)) < 0.75;
      if (is_near && parts(y, x) != 0) return parts(y, x);
    }
  }
  return 0;
}

}  // namespace

Scene run_steps(const std::vector<std::string>& steps, const Scene& scene) {
  return apply_chain(parse_chain(builtin_operators(), steps), scene, Random(0));
}

int count_pieces(const cv::Mat& shape) {
  cv::Mat labels;
  return cv::connectedComponents(shape, labels) - 1;
}

void check_hull(const cv::Mat& hull, const cv::Mat& mask) {
  CHECK(cv::countNonZero(hull < mask) == 0);
  const auto lattice_hull = [](const cv::Mat& shape) {
    std::vector<cv::Point> points;
    std::vector<cv::Point> corners;
    cv::findNonZero(shape, points);
    cv::Mat inside = cv::Mat::zeros(shape.size(), CV_8UC1);
    if (points.empty()) return inside;
    cv::convexHull(points, corners);
    cv::Mat_<uchar> box = inside(cv::boundingRect(corners));
    const cv::Point origin = cv::boundingRect(corners).tl();
    for (auto pixel = box.begin(); pixel != box.end(); ++pixel) {
      *pixel = cv::pointPolygonTest(corners, origin + pixel.pos(), false) >= 0 ? 255 : 0;
    }
    return inside;
  };
  CHECK(cv::countNonZero(lattice_hull(hull > 127) != (hull > 127)) == 0);
  CHECK(cv::countNonZero((hull > 127) & ~grown(lattice_hull(mask), 1)) == 0);
}

void check_skeleton(const cv::Mat& skeleton, const cv::Mat& mask, double pinhole) {
  cv::Mat_<int> parts;
  const int count = cv::connectedComponents(solid_pixels(mask, pinhole), parts);
  const double side = std::min(mask.cols, mask.rows);
  std::vector<std::vector<Curve>> lines_by_part(count);
  int outside = 0;
  int undrawn = 0;
  for (const Curve& line :
       centre_lines(medial_axis_graph(mask, pinhole), {0.005 * side, 0.03, 0.027 * side})) {
    const int part = part_at(parts, line.front());
    lines_by_part[part].push_back(line);
    for (const cv::Point2f& point : line) {
      outside += static_cast<int>(part == 0 || part_at(parts, point) != part);
      undrawn += static_cast<int>(skeleton.at<uchar>(cv::Point(point)) == 0);
    }
  }
  CHECK(outside == 0);
  CHECK(undrawn == 0);
  for (int part = 1; part < count; ++part)
    CHECK(count_pieces(stroke(lines_by_part[part], 1, mask.size())) == 1);
}

}  // namespace stimforge::test
