#pragma once

#include <span>

#include "stimforge/dataset/run_mask.hpp"

namespace stimforge {

/// The inside of x0, y0, x1, y1, ... by COCO's rule. Fewer than three points enclose nothing.
RunMask rasterise_polygon(std::span<const double> coordinates, cv::Size size);

}  // namespace stimforge
