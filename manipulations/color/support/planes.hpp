#pragma once

#include <vector>

#include <opencv2/core.hpp>

namespace stimforge {

// An image's channels apart, and together again. A gray one is shared, not copied.

inline std::vector<cv::Mat> planes_of(const cv::Mat& image) {
  if (image.channels() == 1) return {image};
  std::vector<cv::Mat> planes;
  cv::split(image, planes);
  return planes;
}

inline cv::Mat merged(const std::vector<cv::Mat>& planes) {
  if (planes.size() == 1) return planes.front();
  cv::Mat image;
  cv::merge(planes, image);
  return image;
}

}  // namespace stimforge
