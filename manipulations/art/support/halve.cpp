#include "stimforge/manipulations/art/support/halve.hpp"

#include <opencv2/imgproc.hpp>

namespace stimforge::art {

cv::Mat halved(const cv::Mat& image) {
  cv::Mat even = image;
  if (image.rows % 2 != 0 || image.cols % 2 != 0) {
    cv::copyMakeBorder(image, even, 0, image.rows % 2, 0, image.cols % 2, cv::BORDER_REPLICATE);
  }
  cv::Mat half;
  cv::resize(even, half, even.size() / 2, 0, 0, cv::INTER_AREA);
  return half;
}

}  // namespace stimforge::art
