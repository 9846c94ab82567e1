#pragma once

#include <string_view>

#include "stimforge/dataset/run_mask.hpp"

namespace stimforge {

/// The JSON of a COCO `segmentation` (polygons, or RLE as a list or a string) in a photo of `size`.
/// The pixels are exactly those that pycocotools decodes.
RunMask decode_segmentation(std::string_view json, cv::Size size);

}  // namespace stimforge
