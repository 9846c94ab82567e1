#pragma once

#include <vector>

#include "stimforge/dataset/run_mask.hpp"

namespace stimforge {

/// x0, y0, x1, y1, ...
using Polygon = std::vector<double>;

/// The union of their insides, by COCO's rule. Fewer than three points enclose nothing.
RunMask rasterise_polygons(const std::vector<Polygon>& polygons, cv::Size size);

}  // namespace stimforge
