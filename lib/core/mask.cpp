#include "stimforge/core/mask.hpp"

#include <cstring>

#include <opencv2/core.hpp>

namespace stimforge {

cv::Mat mask_from_levels(const cv::Mat& levels) {
  for (int y = 0; y < levels.rows; ++y) {
    if (std::memchr(levels.ptr(y), 255, levels.cols * levels.elemSize()) != nullptr) return levels;
  }
  return levels > 0;
}

bool cuts_out(const cv::Mat& alpha) {
  if (alpha.empty()) return false;
  double least = 0;
  double most = 0;
  cv::minMaxLoc(alpha, &least, &most);
  return least < most / 2;
}

}  // namespace stimforge
