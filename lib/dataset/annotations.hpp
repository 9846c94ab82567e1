#pragma once

#include "stimforge/dataset/dataset.hpp"

namespace stimforge {

/// Indexes a file or a folder in any of the formats of docs/inputs.md. Formats that list no photos are
/// matched to those in `images` by name.
Dataset read_annotations(const Path& annotations, const Path& images = {});

}  // namespace stimforge
