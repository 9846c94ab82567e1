#pragma once

#include <opencv2/core.hpp>

namespace stimforge::art {

/// The distance to the nearest zero pixel, within 2%, and `most` at most. It is OpenCV's 5x5 chamfer distance
/// in an order that vectorises, since that one was the slowest stage of every style.
cv::Mat1f distance_to_zero(const cv::Mat1b& image, float most = 1e5F);

}  // namespace stimforge::art
