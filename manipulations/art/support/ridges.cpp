#include "stimforge/manipulations/art/support/ridges.hpp"

#include <algorithm>
#include <functional>

#include "stimforge/manipulations/art/support/field.hpp"
#include "stimforge/manipulations/art/support/vectors.hpp"

namespace stimforge::art {
namespace {

class Tracer {
 public:
  Tracer(const cv::Mat1f& relief, const Flow& flow, float low)
      : relief_(relief), flow_(flow), low_(low), taken_(relief.size(), 0) {}

  [[nodiscard]] bool is_free(cv::Point2f point) const { return nearest(taken_, point) == 0; }

  Ridge through(cv::Point2f seed) {
    const cv::Point2f heading = flow_.at(seed);
    seed = onto_crest(seed, heading);
    Curve points = walk(seed, -heading);
    std::ranges::reverse(points);
    const Curve ahead = walk(seed, heading);
    points.insert(points.end(), ahead.begin() + 1, ahead.end());

    Ridge ridge;
    for (const cv::Point2f point : points) {
      take(point);
      ridge.heights.push_back(sample(relief_, point));
    }
    ridge.points = smoothed(points, 2.6F, Ends::open);
    return ridge;
  }

 private:
  [[nodiscard]] cv::Point2f onto_crest(cv::Point2f point, cv::Point2f heading) const {
    const cv::Point2f side = perpendicular(heading);
    const float left = sample(relief_, point - side);
    const float right = sample(relief_, point + side);
    const float bulge = std::max(2 * sample(relief_, point) - left - right, 1e-3F);
    return point + side * std::clamp((right - left) / (2 * bulge), -0.7F, 0.7F);
  }

  Curve walk(cv::Point2f point, cv::Point2f heading) {
    // Points are taken a few steps late: a loop then stops on itself, but a line not on its last step.
    constexpr std::size_t delay = 4;
    Curve points = {point};
    while (points.size() < taken_.total()) {
      const cv::Point2f turned = flow_.at(point, heading);
      if (turned.dot(heading) < 0.75F) break;
      heading = turned;
      point = onto_crest(point + heading * ridge_spacing, heading);
      if (!holds(relief_, point) || sample(relief_, point) < low_) break;
      points.push_back(point);
      if (!is_free(point)) break;
      if (points.size() > delay + 2) take(points[points.size() - delay]);
    }
    return points;
  }

  void take(cv::Point2f point) {
    const cv::Rect near =
        cv::Rect(pixel_at(point) - cv::Point(1, 1), cv::Size(3, 3)) & cv::Rect({}, taken_.size());
    for (int y = near.y; y < near.br().y; ++y) std::fill_n(&taken_(y, near.x), near.width, 1);
  }

  const cv::Mat1f& relief_;
  const Flow& flow_;
  float low_;
  cv::Mat1b taken_;
};

}  // namespace

std::vector<Ridge> trace_ridges(const cv::Mat1f& relief, const Flow& flow, float low, float high) {
  std::vector<std::pair<float, int>> crests;
  for (int y = 0; y < relief.rows; ++y) {
    for (int x = y % 2; x < relief.cols; x += 2) {
      const float height = relief(y, x);
      if (height <= high) continue;
      const cv::Point2f point(x, y);
      const cv::Point2f side = perpendicular(flow.at(point));
      if (height >= sample(relief, point + side) && height >= sample(relief, point - side)) {
        crests.emplace_back(height, y * relief.cols + x);
      }
    }
  }
  std::ranges::sort(crests, std::greater{});

  Tracer tracer(relief, flow, low);
  std::vector<Ridge> ridges;
  for (const auto& [height, index] : crests) {
    const cv::Point seed(index % relief.cols, index / relief.cols);
    if (tracer.is_free(seed)) ridges.push_back(tracer.through(seed));
  }
  return ridges;
}

}  // namespace stimforge::art
