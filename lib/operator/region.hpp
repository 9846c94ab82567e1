#pragma once

#include <string>
#include <vector>

#include "stimforge/core/scene.hpp"

namespace stimforge {

enum class Region { image, object, context, boundary };

/// In the order of Region.
const std::vector<std::string>& region_names();

struct RegionOptions {
  Region region = Region::image;
  /// Widens the object, and so narrows the context.
  Length grow = pixels(0);
  /// How far the boundary reaches on each side of the outline.
  Length reach = pixels(3);
};

/// Where a step acts, and what it may read to do so.
struct RegionMasks {
  Region region = Region::image;
  /// 8-bit share of the operator's result in each pixel. Empty for the whole image.
  cv::Mat weight;
  /// Non-zero where a pixel lies wholly in the region. Edge pixels mix object and context, so neither side
  /// reads them. Empty when every pixel may be read.
  cv::Mat readable;
  /// Holds every pixel with any weight. What an operator returns outside it is ignored, if finite.
  cv::Rect bounds;
};

RegionMasks make_region(const Scene& scene, const RegionOptions& options);

}  // namespace stimforge
