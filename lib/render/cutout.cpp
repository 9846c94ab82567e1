#include "stimforge/render/cutout.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"

namespace stimforge {
namespace {

cv::Mat trusted_pixels(const cv::Mat& mask, double inset) {
  const cv::Mat solid = mask >= cv::norm(mask, cv::NORM_INF);
  cv::Mat depth;
  cv::distanceTransform(solid, depth, cv::DIST_L2, cv::DIST_MASK_5);
  const int reach = 2 * cvCeil(inset) + 1;
  cv::Mat deepest_nearby;
  cv::dilate(depth, deepest_nearby, cv::getStructuringElement(cv::MORPH_RECT, {reach, reach}));
  return solid & ((depth > inset) | (depth > deepest_nearby * 0.6));
}

/// Pull-push: gaps take the colours of a half-size copy, whose gaps are filled in the same way.
/// `sums` holds colours times `weights`.
cv::Mat fill_gaps(const cv::Mat& sums, const cv::Mat& weights) {
  const int channels = sums.channels();
  cv::Mat filled(sums.size(), sums.type(), cv::Scalar::all(0));
  if (sums.total() > 1) {
    cv::Mat half_sums;
    cv::Mat half_weights;
    cv::pyrDown(sums, half_sums);
    cv::pyrDown(weights, half_weights);
    cv::resize(fill_gaps(half_sums, half_weights), filled, sums.size());
  }
  for (int y = 0; y < sums.rows; ++y) {
    for (int x = 0; x < sums.cols; ++x) {
      const float weight = weights.at<float>(y, x);
      if (weight == 0) continue;
      const float trust = sums.total() > 1 ? std::min(4 * weight, 1.0F) : 1;
      for (int i = x * channels; i < (x + 1) * channels; ++i) {
        filled.ptr<float>(y)[i] =
            trust * sums.ptr<float>(y)[i] / weight + (1 - trust) * filled.ptr<float>(y)[i];
      }
    }
  }
  return filled;
}

}  // namespace

cv::Mat without_context(const cv::Mat& image, const cv::Mat& mask, double inset) {
  const cv::Mat trusted = trusted_pixels(mask, inset);
  cv::Mat sums(image.size(), image.type(), cv::Scalar::all(0));
  image.copyTo(sums, trusted);
  return fill_gaps(sums, to_float(trusted / 255));
}

}  // namespace stimforge
