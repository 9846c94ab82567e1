#include "stimforge/manipulations/context/support/gaussian.hpp"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

int radius_of(double sigma) { return static_cast<int>(std::ceil(4 * sigma)); }

cv::Mat gaussian(const cv::Mat& image, double sigma) {
  const cv::Mat kernel = cv::getGaussianKernel(2 * radius_of(sigma) + 1, sigma, CV_32F);
  cv::Mat blurred;
  cv::sepFilter2D(image, blurred, CV_32F, kernel, kernel, {-1, -1}, 0,
                  cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  return blurred;
}

STIMFORGE_VECTORISED void normalise_row(float* __restrict sums, const float* weights, const float* original,
                                        int count) {
  for (int i = 0; i < count; ++i) {
    const float unchanged = original[i];
    sums[i] = weights[i] > 0 ? sums[i] / weights[i] : unchanged;
  }
}

/// The Gaussian mean of the readable pixels. A pixel with none in reach stays as it is.
cv::Mat gaussian_within(const cv::Mat& image, const cv::Mat& readable, double sigma) {
  cv::Mat presence;
  readable.convertTo(presence, CV_32F, 1.0 / 255);
  cv::Mat sums = gaussian(image.mul(with_channels(presence, image.channels())), sigma);
  const cv::Mat weights = with_channels(gaussian(presence, sigma), image.channels());
  for (int y = 0; y < image.rows; ++y) {
    normalise_row(sums.ptr<float>(y), weights.ptr<float>(y), image.ptr<float>(y),
                  image.cols * image.channels());
  }
  return sums;
}

}  // namespace

cv::Rect gaussian_reach(const RegionMasks& region, double sigma, cv::Size size) {
  if (sigma > std::max({size.width, size.height, 64})) fail("sigma is {} px, wider than the image", sigma);
  return padded(region.bounds, radius_of(sigma), size);
}

cv::Mat gaussian_mean(const cv::Mat& patch, const cv::Rect& area, const RegionMasks& region, double sigma) {
  if (sigma == 0) return patch.clone();
  return region.readable.empty() ? gaussian(patch, sigma)
                                 : gaussian_within(patch, region.readable(area), sigma);
}

}  // namespace stimforge
