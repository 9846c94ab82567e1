#pragma once

#include <vector>

#include "stimforge/manipulations/art/support/sheet.hpp"
#include "stimforge/manipulations/art/support/smoothing.hpp"

namespace stimforge::art {

/// A line of varying width, in working pixels.
struct PenLine {
  Curve points;
  std::vector<float> widths;
  /// From 0 to 1.
  float darkness = 1;
};

/// Draws antialiased lines on `ink`, the canvas's share of ink in each pixel. Overlaps keep the darker.
void draw_lines(const std::vector<PenLine>& lines, const Sheet& sheet, cv::Mat1f& ink);

}  // namespace stimforge::art
