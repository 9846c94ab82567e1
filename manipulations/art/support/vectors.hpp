#pragma once

#include <cmath>

#include <opencv2/core/types.hpp>

namespace stimforge::art {

/// Every style is lit from the top left.
inline const cv::Point2f towards_light(-0.6F, -0.8F);

inline float length_of(cv::Point2f vector) { return std::sqrt(vector.dot(vector)); }
/// The zero vector gets a direction too.
inline cv::Point2f unit(cv::Point2f vector) {
  const float length = length_of(vector);
  return length > 1e-12F ? vector / length : cv::Point2f(1, 0);
}
inline cv::Point2f perpendicular(cv::Point2f vector) { return {-vector.y, vector.x}; }

}  // namespace stimforge::art
