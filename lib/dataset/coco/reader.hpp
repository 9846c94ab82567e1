#pragma once

#include "stimforge/dataset/dataset.hpp"

namespace stimforge {

/// Indexes a COCO instances file. Outlines stay on disk until they are asked for.
Dataset read_coco(const Path& annotations, const Path& images = {});

}  // namespace stimforge
