#include "stimforge/render/cutout.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/pull_push.hpp"

namespace stimforge {
namespace {

/// A rim pixel is taken for context if it is within this many levels of it in each channel, and this many
/// times further from the object.
constexpr float context_tolerance = 32;
constexpr float object_contrast = 2.5F;

/// Those deeper than `inset`, and the middle of parts that have none so deep.
cv::Mat deep_pixels(const cv::Mat& depth, double inset) {
  cv::Mat steps;
  depth.convertTo(steps, CV_8U, 127 / (inset + 1));
  const int reach = 2 * cvCeil(inset) + 1;
  cv::Mat deepest_nearby;
  cv::dilate(steps, deepest_nearby, cv::getStructuringElement(cv::MORPH_RECT, {reach, reach}));
  return (depth > inset) | (steps > deepest_nearby * 0.6);
}

/// The colours of the `known` pixels, spread over an image of `size`.
cv::Mat spread(const cv::Mat& image, const cv::Mat& known, cv::Size size) {
  cv::Mat sums = only_where(image, known);
  cv::Mat weights;
  known.convertTo(weights, CV_32F, 1.0 / 255);
  cv::resize(sums, sums, size, 0, 0, cv::INTER_AREA);
  cv::resize(weights, weights, size, 0, 0, cv::INTER_AREA);
  return pull_push(sums, weights, {.closeness = 3});
}

/// Takes from `trusted` the pixels outside `core` that look like the nearest context.
void distrust_context(const cv::Mat& image, const cv::Mat& mask, const cv::Mat& core, cv::Mat& trusted) {
  // Local means need no detail. The last row and column of an odd image are border, and never in doubt.
  const cv::Rect even(0, 0, image.cols / 2 * 2, image.rows / 2 * 2);
  const cv::Mat context = spread(image(even), mask(even) == 0, even.size() / 2);
  const cv::Mat object = spread(image(even), core(even), even.size() / 2);
  cv::Mat doubted = cv::Mat::zeros(mask.size(), CV_8UC1);
  for (int y = 0; y < even.height; ++y) {
    for (int x = 0; x < even.width; ++x) {
      if (mask.at<uchar>(y, x) == 0 || core.at<uchar>(y, x) != 0) continue;
      const auto distance_to = [&](const cv::Mat& means) {
        float most = 0;
        for (int c = 0; c < image.channels(); ++c) {
          most = std::max(most, std::abs(image.ptr<float>(y, x)[c] - means.ptr<float>(y / 2, x / 2)[c]));
        }
        return most;
      };
      const float to_context = distance_to(context);
      if (to_context < context_tolerance &&
          distance_to(object) > object_contrast * to_context + context_tolerance) {
        doubted.at<uchar>(y, x) = 255;
      }
    }
  }
  // The true edge is blurred, so the pixels beside it are part context too.
  cv::dilate(doubted, doubted, cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5}));
  trusted.setTo(0, doubted & ~core);
}

}  // namespace

cv::Mat without_context(const cv::Mat& image, const cv::Mat& mask, double rim) {
  cv::Mat depth;
  cv::distanceTransform(mask >= cv::norm(mask, cv::NORM_INF), depth, cv::DIST_L2, cv::DIST_MASK_3);
  cv::Mat trusted = deep_pixels(depth, rim / 3);
  if (rim > 0) distrust_context(image, mask, deep_pixels(depth, rim), trusted);
  return spread(image, trusted, image.size());
}

}  // namespace stimforge
