#pragma once

#include "stimforge/core/pixels.hpp"

namespace stimforge {

/// A float image over one level, by an 8-bit weight.
inline cv::Mat over_level(const cv::Mat& image, const cv::Mat& weight, double level) {
  return blend(image, flat_image({image.cols, 1}, image.type(), level), weight);
}

}  // namespace stimforge
