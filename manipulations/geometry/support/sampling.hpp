#pragma once

#include <array>

#include <opencv2/core/mat.hpp>

// Reading a gray or RGB float image between its pixels, a batch of points at a time. Pixel centres are whole
// numbers, and a point beyond the image reads its border.
namespace stimforge::geometry {

constexpr int batch = 64;

struct Points {
  alignas(64) std::array<float, batch> x{};
  alignas(64) std::array<float, batch> y{};
};

/// Adds the bilinear value at the first `count` points to the pixels at `sums`. The image is at least 2x2.
void add_linear(const cv::Mat& image, const Points& points, int count, float* sums);

/// Catmull-Rom, within 0..255. The image is at least 4x4, and its outermost pixels serve only as neighbours.
void read_cubic(const cv::Mat& image, const Points& points, int count, float* out);

/// An image above its copies at a half, a quarter and so on, in one matrix.
struct Reductions {
  static constexpr int halvings = 4;
  cv::Size size;
  cv::Mat pixels;

  explicit Reductions(const cv::Mat& image);
};

/// Bilinear, averaged over the patch that a pixel covers where a warp shrinks the image, so nothing aliases.
/// `right` and `below` are where the pixel's neighbours read.
void read_patches(const Reductions& image, const Points& points, const Points& right, const Points& below,
                  int count, float* out);

}  // namespace stimforge::geometry
