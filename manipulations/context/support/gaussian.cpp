#include "stimforge/manipulations/context/support/gaussian.hpp"

#include <algorithm>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/gaussian.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

template <int Channels>
[[gnu::always_inline]] inline void keep_pixels(const float* image, const uchar* readable, int count,
                                               float* __restrict kept, float* __restrict presence) {
  for (int x = 0; x < count; ++x) {
    presence[x] = readable[x] != 0 ? 1 : 0;
    for (int i = x * Channels; i < (x + 1) * Channels; ++i) kept[i] = image[i] * presence[x];
  }
}

STIMFORGE_VECTORISED void keep_row(const float* image, const uchar* readable, int count, int channels,
                                   float* kept, float* presence) {
  if (channels == 1) return keep_pixels<1>(image, readable, count, kept, presence);
  keep_pixels<3>(image, readable, count, kept, presence);
}

template <int Channels>
[[gnu::always_inline]] inline void normalise_pixels(float* __restrict sums, const float* weights,
                                                    const float* original, int count) {
  for (int x = 0; x < count; ++x) {
    for (int i = x * Channels; i < (x + 1) * Channels; ++i) {
      const float unchanged = original[i];
      sums[i] = weights[x] > 0 ? sums[i] / weights[x] : unchanged;
    }
  }
}

STIMFORGE_VECTORISED void normalise_row(float* sums, const float* weights, const float* original, int count,
                                        int channels) {
  if (channels == 1) return normalise_pixels<1>(sums, weights, original, count);
  normalise_pixels<3>(sums, weights, original, count);
}

/// The Gaussian mean of the readable pixels. A pixel with none in reach stays as it is.
cv::Mat gaussian_within(const cv::Mat& image, const cv::Mat& readable, double sigma) {
  cv::Mat sums(image.size(), image.type());
  cv::Mat1f weights(image.size());
  for (int y = 0; y < image.rows; ++y)
    keep_row(image.ptr<float>(y), readable.ptr(y), image.cols, image.channels(), sums.ptr<float>(y),
             weights[y]);
  sums = gaussian_blur(sums, sigma);
  weights = gaussian_blur(weights, sigma);
  for (int y = 0; y < image.rows; ++y)
    normalise_row(sums.ptr<float>(y), weights[y], image.ptr<float>(y), image.cols, image.channels());
  return sums;
}

}  // namespace

cv::Rect gaussian_reach(const RegionMasks& region, double sigma, cv::Size size) {
  if (sigma > std::max({size.width, size.height, 64})) fail("sigma is {} px, wider than the image", sigma);
  return padded(region.bounds, gaussian_radius(sigma), size);
}

cv::Mat gaussian_mean(const cv::Mat& patch, const cv::Rect& area, const RegionMasks& region, double sigma) {
  if (sigma == 0) return patch.clone();
  return region.readable.empty() ? gaussian_blur(patch, sigma)
                                 : gaussian_within(patch, region.readable(area), sigma);
}

}  // namespace stimforge
