#pragma once

#include <vector>

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// Points joined by straight lines. Pixel centres have whole coordinates.
using Curve = std::vector<cv::Point2f>;

/// A straight piece of a stroke, with round ends.
struct Segment {
  cv::Point2f from;
  cv::Point2f to;
  /// A stroke under a pixel wide fades instead of thinning.
  float from_width;
  float to_width;
};

/// Raises each pixel to `ink` times the share of it that the segment covers.
void draw_segment(const Segment& segment, float ink, cv::Mat1f& canvas);

/// 8-bit coverage of antialiased strokes with round ends and joints. A curve of one point is a dot.
cv::Mat stroke(const std::vector<Curve>& curves, double width, cv::Size size);

}  // namespace stimforge
