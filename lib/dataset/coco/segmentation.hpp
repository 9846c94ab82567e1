#pragma once

#include <optional>
#include <string_view>

#include "stimforge/dataset/run_mask.hpp"

namespace stimforge {

/// The JSON of a COCO `segmentation` (polygons, or RLE as a list or a string) in a photo of `size`.
/// The pixels are exactly those that pycocotools decodes.
RunMask decode_segmentation(std::string_view json, cv::Size size);

/// The size that RLE gives, which is empty if it is malformed. Polygons give none.
std::optional<cv::Size> stated_size(std::string_view json);

}  // namespace stimforge
