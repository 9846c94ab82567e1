#pragma once

#include <string>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "stimforge/operator/chain.hpp"
#include "support/checks.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {

/// The scene after `steps`, with its image as it comes back from a PNG file.
inline Scene saved(const Scene& scene, const std::vector<std::string>& steps, std::uint64_t seed = 1) {
  static const Registry registry = builtin_operators();
  Scene result = apply_chain(parse_chain(registry, steps), scene, Random(seed));
  result.image = decode_image(encode_png(to_bytes(result.image)), {}).pixels;
  return result;
}

/// An object of one gray level on a ground of another, so that a pixel's level tells how much of it is
/// object.
inline Scene two_levels(const cv::Mat& mask, double object, double ground) {
  cv::Mat image;
  mask.convertTo(image, CV_32F, (object - ground) / 255, ground);
  Scene scene = make_scene(image, mask);
  scene.ground = flat_image(mask.size(), CV_32FC1, ground);
  return scene;
}

inline cv::Mat box_mask(cv::Size size, const cv::Rect& box) {
  cv::Mat mask = flat_image(size, CV_8UC1, 0);
  mask(box) = 255;
  return mask;
}

/// Counted from the image's corner.
inline cv::Point2d centroid_of(const cv::Mat& gray) {
  const cv::Moments moments = cv::moments(gray);
  return {moments.m10 / moments.m00 + 0.5, moments.m01 / moments.m00 + 0.5};
}

inline double deviation_of(const cv::Mat& image, const cv::Mat& where = {}) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(image, mean, deviation, where);
  return deviation[0];
}

/// Upright stripes of mean 128 and amplitude 100.
inline cv::Mat grating(cv::Size size, double period) {
  cv::Mat1f row(1, size.width);
  for (int x = 0; x < size.width; ++x)
    row(x) = static_cast<float>(128 + 100 * std::cos(2 * CV_PI * x / period));
  return cv::repeat(row, size.height, 1);
}

}  // namespace stimforge::test
