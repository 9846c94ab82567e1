#pragma once

#include <opencv2/core/mat.hpp>

namespace stimforge::art {

/// The value that `share` of the pixels in `where` stay under, from an even sample of them; 0 with none.
float quantile(const cv::Mat1f& image, const cv::Mat1b& where, double share);

}  // namespace stimforge::art
