#pragma once

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// A float image in which the context, and a rim `inset` pixels deep where a loose mask lets it in, are
/// replaced by the object's nearest colours. Parts thinner than the rim keep their middle. The mask may not
/// be all 0.
cv::Mat without_context(const cv::Mat& image, const cv::Mat& mask, double inset);

}  // namespace stimforge
