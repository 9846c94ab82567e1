#pragma once

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// How far a Gaussian's kernel reaches.
int gaussian_radius(double sigma);

/// Gaussian blur of a float image that is mirrored at its borders. Its cost stops growing, for an error under
/// a tenth of a gray level, with a `sigma` above 4.
cv::Mat gaussian_blur(const cv::Mat& image, double sigma);

}  // namespace stimforge
