#pragma once

#include <limits>

#include <opencv2/core/mat.hpp>

namespace stimforge {

struct PullPushOptions {
  /// How much more a known share is trusted at each halving. At 1 the result is smoothest; above, a gap takes
  /// its colour from closer by.
  float closeness = 1;
  /// The result holds no finer detail than an image whose shorter side is this long.
  int finest_side = std::numeric_limits<int>::max();
};

/// Fills the gaps of a float image from a half-size copy, whose gaps are filled in the same way (Gortler et
/// al. 1996). `known` is each pixel's known share, from 0 to 1, and `sums` the image times that. With nothing
/// known, the result is mid gray.
cv::Mat pull_push(const cv::Mat& sums, const cv::Mat1f& known, const PullPushOptions& options = {});

/// The pixels where the 8-bit `known` is not 0, and elsewhere their smooth continuation, which meets them
/// without an edge.
cv::Mat continue_smoothly(const cv::Mat& image, const cv::Mat& known, const PullPushOptions& options = {});

}  // namespace stimforge
