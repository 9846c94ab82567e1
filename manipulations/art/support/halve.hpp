#pragma once

#include <opencv2/core/mat.hpp>

namespace stimforge::art {

/// Means of 2x2 pixels. An odd side is rounded up.
cv::Mat halved(const cv::Mat& image);

}  // namespace stimforge::art
