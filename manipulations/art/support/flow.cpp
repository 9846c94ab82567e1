#include "stimforge/manipulations/art/support/flow.hpp"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/art/support/field.hpp"

namespace stimforge::art {
namespace {

STIMFORGE_VECTORISED void double_angles(const float* dx, const float* dy, int count, float* __restrict out) {
  for (int i = 0; i < count; ++i) {
    out[2 * i] = dy[i] * dy[i] - dx[i] * dx[i];
    out[2 * i + 1] = -2 * dx[i] * dy[i];
  }
}

STIMFORGE_VECTORISED void halve_angles(const float* tensor, int count, float* __restrict x,
                                       float* __restrict y) {
  for (int i = 0; i < count; ++i) {
    // The nudge gives flat areas a direction.
    const float cosine = tensor[2 * i] + 1e-9F;
    const float sine = tensor[2 * i + 1];
    const float share = 0.5F * cosine / std::sqrt(cosine * cosine + sine * sine + 1e-30F);
    x[i] = std::sqrt(std::max(0.5F + share, 0.0F));
    y[i] = std::copysign(std::sqrt(std::max(0.5F - share, 0.0F)), sine);
  }
}

/// Mixes each pixel, which keeps the share `own`, with the two at plus and minus (x, y) times the steps.
STIMFORGE_VECTORISED void mix_with_pair(const float* image, int cols, int rows, const float* x, float x_step,
                                        const float* y, float y_step, float own, float* __restrict out) {
  for (int row = 0; row < rows; ++row) {
#pragma omp simd
    for (int col = 0; col < cols; ++col) {
      const int i = row * cols + col;
      const float dx = x[i] * x_step;
      const float dy = y[i] * y_step;
      const float pair = interpolate(image, cols, rows, col + dx, row + dy) +
                         interpolate(image, cols, rows, col - dx, row - dy);
      out[i] = own * image[i] + (1 - own) / 2 * pair;
    }
  }
}

}  // namespace

cv::Mat2f edge_tensor(const cv::Mat1f& image) {
  cv::Mat1f dx;
  cv::Mat1f dy;
  cv::Scharr(image, dx, CV_32F, 1, 0, 1.0 / 32, 0, cv::BORDER_REPLICATE);
  cv::Scharr(image, dy, CV_32F, 0, 1, 1.0 / 32, 0, cv::BORDER_REPLICATE);
  cv::Mat2f tensor(image.size());
  double_angles(dx[0], dy[0], pixel_count(image), tensor.ptr<float>());
  return tensor;
}

Flow::Flow(const cv::Mat2f& tensor) : x_(tensor.size()), y_(tensor.size()) {
  halve_angles(tensor.ptr<float>(), pixel_count(tensor), x_[0], y_[0]);
}

cv::Mat1f Flow::beside(const cv::Mat1f& image, float distance) const {
  cv::Mat1f mean(image.size());
  mix_with_pair(image[0], image.cols, image.rows, y_[0], -distance, x_[0], distance, 0, mean[0]);
  return mean;
}

cv::Mat1f Flow::combed(const cv::Mat1f& image, float reach) const {
  // Two passes of three taps make nine evenly spaced ones, on a path that bends with the flow.
  cv::Mat1f result = image;
  for (const float step : {reach / 4, reach * 3 / 4}) {
    cv::Mat1f next(image.size());
    mix_with_pair(result[0], image.cols, image.rows, x_[0], step, y_[0], step, 0.4F, next[0]);
    result = next;
  }
  return result;
}

}  // namespace stimforge::art
