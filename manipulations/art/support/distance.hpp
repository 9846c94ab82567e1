#pragma once

#include <opencv2/imgproc.hpp>

namespace stimforge::art {

/// The distance to the nearest zero pixel, within 2%.
inline cv::Mat1f distance_to_zero(const cv::Mat1b& image) {
  cv::Mat distance;
  cv::distanceTransform(image, distance, cv::DIST_L2, cv::DIST_MASK_5);
  return distance;
}

}  // namespace stimforge::art
