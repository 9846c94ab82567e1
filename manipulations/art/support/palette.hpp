#pragma once

#include <vector>

#include <opencv2/core.hpp>

namespace stimforge::art {

struct Palette {
  /// RGB.
  std::vector<cv::Vec3f> colors;
  /// The same, in the space where they were chosen: L*a*b*, with more weight on hue than on shading.
  std::vector<cv::Vec3f> positions;
  /// Each pixel's nearest colour.
  cv::Mat1b labels;
};

/// At most `most_colors` clearly different colours for the pixels in `shape`, by k-means.
Palette find_palette(const cv::Mat3b& rgb, const cv::Mat1b& shape, int most_colors);

}  // namespace stimforge::art
