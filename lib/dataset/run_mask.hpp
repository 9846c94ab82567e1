#pragma once

#include <vector>

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// A binary mask as vertical runs. Selection measures thousands of them without touching a pixel.
struct RunMask {
  /// Rows `top` up to, not including, `bottom` of column `x`.
  struct Run {
    int x;
    int top;
    int bottom;
    auto operator<=>(const Run&) const = default;
  };
  /// Sorted, and none overlap.
  std::vector<Run> runs;

  /// From runs in any order, which may overlap.
  static RunMask union_of(std::vector<Run> runs);
  /// The pixels of an 8-bit mask that are at least half object.
  static RunMask from_pixels(const cv::Mat& mask);

  [[nodiscard]] bool empty() const { return runs.empty(); }
  [[nodiscard]] cv::Rect box() const;
  [[nodiscard]] double area() const;
  [[nodiscard]] double area_within(const cv::Rect2d& window) const;
  /// Sets its pixels to `value` on an 8-bit canvas whose top left corner lies at `origin`.
  void paint(cv::Mat& canvas, cv::Point origin = {}, uchar value = 255) const;
  /// The pixels of `area`, 0 or 255.
  [[nodiscard]] cv::Mat pixels(const cv::Rect& area) const;
};

}  // namespace stimforge
