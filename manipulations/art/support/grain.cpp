#include "stimforge/manipulations/art/support/grain.hpp"

#include <opencv2/imgproc.hpp>

namespace stimforge::art {

cv::Mat1f noise(cv::Size size, double grain, Random random) {
  cv::Mat1f grains(cvCeil(size.height / grain), cvCeil(size.width / grain));
  random.fill_normal({grains[0], grains.total()});
  cv::Mat1f result;
  cv::resize(grains, result, size, 0, 0, cv::INTER_CUBIC);
  return result;
}

}  // namespace stimforge::art
