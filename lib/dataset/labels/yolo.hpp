#pragma once

#include <string>
#include <vector>

#include "stimforge/dataset/dataset.hpp"

namespace stimforge {

/// Whether one of `files`, which are relative to `folder`, begins as a YOLO label file does.
bool has_yolo_labels(const Path& folder, const std::vector<std::string>& files);

/// The label files under `folder`. Without `yaml`, the classes' names are sought beside the labels; without
/// `images`, so are the photos, which alone give the masks their size.
Dataset read_yolo(const Path& folder, const Path& yaml, const Path& images);

}  // namespace stimforge
