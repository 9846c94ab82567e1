#include "stimforge/manipulations/art/support/smoothing.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/manipulations/art/support/vectors.hpp"

namespace stimforge::art {

Curve evenly_spaced(const Curve& loop, float spacing) {
  const double perimeter = cv::arcLength(loop, true);
  if (perimeter == 0) return {loop.front()};
  const double step = perimeter / std::max(4.0, std::round(perimeter / spacing));
  Curve result;
  double next = step / 2;
  for (std::size_t i = 0; i < loop.size(); ++i) {
    const cv::Point2f side = loop[(i + 1) % loop.size()] - loop[i];
    const float length = length_of(side);
    while (next < length) {
      result.push_back(loop[i] + side * (next / length));
      next += step;
    }
    next -= length;
  }
  return result;
}

cv::Point2f direction_at(const Curve& loop, int index, int reach) {
  const int count = static_cast<int>(loop.size());
  return unit(loop[within(index + reach, count, Ends::closed)] -
              loop[within(index - reach, count, Ends::closed)]);
}

}  // namespace stimforge::art
