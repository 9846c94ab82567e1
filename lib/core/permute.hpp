#pragma once

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// A reflection or a quarter turn: an exchange of rows and columns, then flips of the result.
struct Permutation {
  bool transposes = false;
  bool flips_x = false;
  bool flips_y = false;
};

/// In one pass, and several times faster than OpenCV 4's two.
cv::Mat permuted(const cv::Mat& image, Permutation permutation);

inline cv::Mat transposed(const cv::Mat& image) { return permuted(image, {.transposes = true}); }

}  // namespace stimforge
