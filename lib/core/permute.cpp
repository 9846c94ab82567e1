#include "stimforge/core/permute.hpp"

#include <opencv2/core.hpp>

namespace stimforge {

cv::Mat permuted(const cv::Mat& image, Permutation permutation) {
  const auto [transposes, flips_x, flips_y] = permutation;
  cv::Mat result;
  if (transposes) cv::transpose(image, result);
  if (!flips_x && !flips_y) return transposes ? result : image.clone();
  const int both_ways = -1;
  cv::flip(transposes ? result : image, result, flips_x && flips_y ? both_ways : static_cast<int>(flips_x));
  return result;
}

}  // namespace stimforge
