#include "stimforge/manipulations/art/support/quantile.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <opencv2/core.hpp>

namespace stimforge::art {

float quantile(const cv::Mat1f& image, const cv::Mat1b& where, double share) {
  const int step = 1 + static_cast<int>(std::sqrt(cv::countNonZero(where) / 4000.0));
  std::vector<float> values;
  for (int y = 0; y < image.rows; y += step) {
    for (int x = y / step % step; x < image.cols; x += step) {
      if (where(y, x) != 0) values.push_back(image(y, x));
    }
  }
  if (values.empty()) return 0;
  const auto chosen = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, chosen);
  return *chosen;
}

}  // namespace stimforge::art
