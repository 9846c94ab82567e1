#pragma once

#include <algorithm>

#include <opencv2/core.hpp>

// Reading an image at a point. Positions are pixel centres, and border pixels repeat beyond the image.
namespace stimforge::art {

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

}  // namespace stimforge::art
