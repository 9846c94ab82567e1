#pragma once

#include "stimforge/core/scene.hpp"

namespace stimforge::test {

/// 8-bit noise with detail at several scales.
cv::Mat textured_image(cv::Size size, int channels, std::uint64_t seed);
/// An antialiased blob with a limb, about a fifth of the image.
cv::Mat blob_mask(cv::Size size);
Scene blob_scene(cv::Size size, int channels, std::uint64_t seed);

/// The largest absolute difference, within `where` if it is given.
double max_difference(const cv::Mat& a, const cv::Mat& b, const cv::Mat& where = {});
double mean_difference(const cv::Mat& a, const cv::Mat& b);

}  // namespace stimforge::test
