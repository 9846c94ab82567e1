#pragma once

#include <vector>

#include "stimforge/manipulations/art/support/smoothing.hpp"

namespace stimforge::art {

/// Closed curves around a shape and its holes, with the shape on the left as one sees the image.
using Outline = std::vector<Curve>;

constexpr float outline_spacing = 2;

/// Where the shape meets the image's border, the outline passes outside the image, so is never drawn.
Outline trace_outline(const cv::Mat1b& shape);

/// The unit vector into the shape.
cv::Point2f inward_at(const Curve& loop, int index);

/// Turns a polygon's facets into curves. Sharp corners and thin parts stay: beaks, wing tips, legs.
Curve rounded(Curve loop);

/// 255 inside, on an image with `scale` pixels to each of the outline's.
cv::Mat1b filled(const Outline& outline, cv::Size size, float scale = 1);

}  // namespace stimforge::art
