#pragma once

#include <optional>

#include "stimforge/dataset/dataset.hpp"

namespace stimforge {

/// The SegmentationClass folder of a data set that is laid out as PASCAL VOC, given its top or that folder.
std::optional<Path> find_voc_classes(const Path& folder);

/// A folder of PNG files in which each pixel's value is its class.
Dataset read_label_maps(const Path& folder, const Path& images);

}  // namespace stimforge
