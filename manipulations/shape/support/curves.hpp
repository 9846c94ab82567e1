#pragma once

#include <vector>

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// Points joined by straight lines. Pixel centres have whole coordinates.
using Curve = std::vector<cv::Point2f>;

/// The loops along which an 8-bit mask crosses half its greatest value: one round each 8-connected part and
/// each hole, closed along the frame where the mask meets it. Each ends on the point it starts from, and has
/// the object on the side where the cross product with its direction is positive. Holes of under `pinhole`
/// pixels are ignored. Points keep `clearance` away from pixel centres.
std::vector<Curve> trace_outlines(const cv::Mat& mask, double pinhole, float clearance = 0);

/// 8-bit coverage of antialiased strokes with round ends and joints. A curve of one point is a dot.
cv::Mat stroke(const std::vector<Curve>& curves, double width, cv::Size size);

}  // namespace stimforge
