#pragma once

#include <algorithm>

#include <opencv2/core.hpp>

#include "stimforge/core/random.hpp"

// Small tools for float images. Positions are pixel centres, and border pixels repeat beyond the image.
namespace stimforge::art {

/// Every style is lit from the top left.
inline const cv::Point2f towards_light(-0.6F, -0.8F);

inline float saturate(float value) { return std::min(std::max(value, 0.0F), 1.0F); }

/// 0 at `from`, 1 at `to`, and straight between them.
inline float ramp(float value, float from, float to) { return saturate((value - from) * (1 / (to - from))); }

inline float length_of(cv::Point2f vector) { return std::sqrt(vector.dot(vector)); }
/// The zero vector gets a direction too.
inline cv::Point2f unit(cv::Point2f vector) {
  const float length = length_of(vector);
  return length > 1e-12F ? vector / length : cv::Point2f(1, 0);
}
inline cv::Point2f perpendicular(cv::Point2f vector) { return {-vector.y, vector.x}; }

inline int pixel_count(const cv::Mat& image) { return image.rows * image.cols; }
inline cv::Point pixel_at(cv::Point2f point) { return {cvRound(point.x), cvRound(point.y)}; }
inline bool holds(const cv::Mat& image, cv::Point2f point) {
  return cv::Rect(0, 0, image.cols, image.rows).contains(pixel_at(point));
}

template <typename Value>
const Value& nearest(const cv::Mat_<Value>& image, cv::Point2f point) {
  const cv::Point pixel = pixel_at(point);
  return image(std::clamp(pixel.y, 0, image.rows - 1), std::clamp(pixel.x, 0, image.cols - 1));
}

/// Bilinear, on continuous pixels.
template <typename Value>
[[gnu::always_inline]] inline Value interpolate(const Value* pixels, int cols, int rows, float x, float y) {
  x = std::min(std::max(x, 0.0F), static_cast<float>(cols - 1));
  y = std::min(std::max(y, 0.0F), static_cast<float>(rows - 1));
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const int right = std::min(left + 1, cols - 1);
  const int bottom = std::min(top + 1, rows - 1);
  const Value upper = pixels[top * cols + left] * (left + 1 - x) + pixels[top * cols + right] * (x - left);
  const Value lower =
      pixels[bottom * cols + left] * (left + 1 - x) + pixels[bottom * cols + right] * (x - left);
  return upper * (top + 1 - y) + lower * (y - top);
}

template <typename Value>
inline Value sample(const cv::Mat_<Value>& image, cv::Point2f point) {
  return interpolate(image[0], image.cols, image.rows, point.x, point.y);
}

/// Means of 2x2 pixels. An odd side is rounded up.
cv::Mat halved(const cv::Mat& image);

/// Gaussian. Wide blurs run at a lower resolution.
cv::Mat blurred(const cv::Mat& image, double sigma);

/// `image` where `known` (0..255) is 255, and a smooth continuation of that elsewhere (pull-push, Gortler et
/// al. 1996). `image` comes multiplied by the known share. With nothing known, the result is mid gray.
cv::Mat extended(const cv::Mat& image, const cv::Mat1f& known);

/// The value that `share` of the pixels in `where` stay under, from an even sample of them; 0 with none.
float quantile(const cv::Mat1f& image, const cv::Mat1b& where, double share);

/// Noise of mean 0 and a deviation near 1, whose grains are about `grain` pixels wide.
cv::Mat1f noise(cv::Size size, double grain, Random random);

}  // namespace stimforge::art
