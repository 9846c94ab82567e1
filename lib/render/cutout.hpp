#pragma once

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// A float image in which the context is replaced by the object's nearest colours. So is what a loose mask
/// lets in: the outer third of a rim `rim` pixels deep, and whatever else in the rim looks like the context
/// beside it. Thin parts keep their middle. The mask must be 0 along its border, and not all 0.
cv::Mat without_context(const cv::Mat& image, const cv::Mat& mask, double rim);

}  // namespace stimforge
