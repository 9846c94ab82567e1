#pragma once

#include <array>
#include <cmath>
#include <vector>

namespace stimforge::art {

/// A straight side of a tessera, `distance` from its centre along the unit vector `outward`.
struct Cut {
  cv::Point2f outward;
  float distance;
};

/// A convex tile in working pixels: a rectangle, trimmed to fit among its neighbours.
struct Tessera {
  cv::Point2f centre;
  /// The rectangle as laid: ahead in its row, to one side, behind, to the other side.
  std::array<Cut, 4> sides;
  /// Its final shape, seam included.
  std::vector<Cut> cuts;
  bool is_object = false;

  /// How far the rectangle as laid reaches in a direction.
  [[nodiscard]] float reach(cv::Point2f direction) const {
    float sum = 0;
    for (const Cut& side : sides) sum += side.distance * std::max(side.outward.dot(direction), 0.0F);
    return sum;
  }

  /// The pixels, of an image with `scale` to each working pixel, within `margin` of the rectangle.
  [[nodiscard]] cv::Rect pixels(float margin, float scale, cv::Size size) const {
    const auto end = [&](float position, cv::Point2f direction, float sign) {
      return cvRound((position + 0.5F + sign * (reach(direction * sign) + 1.42F * margin)) * scale);
    };
    return cv::Rect(cv::Point(end(centre.x, {1, 0}, -1), end(centre.y, {0, 1}, -1)),
                    cv::Point(end(centre.x, {1, 0}, 1), end(centre.y, {0, 1}, 1))) &
           cv::Rect({}, size);
  }
};

/// A tessera may grow this far past its rectangle to close a gap.
constexpr float tessera_growth = 3.5F;

}  // namespace stimforge::art
