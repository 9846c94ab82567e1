#pragma once

#include <vector>

#include "stimforge/operator/parameter.hpp"

namespace stimforge {

// The single-valued keys of a recipe's tables, declared once for reading and for writing.

/// Of SelectOptions.
std::vector<Parameter> select_keys();
/// Of DonorOptions.
std::vector<Parameter> donor_keys();
/// Of FrameOptions.
std::vector<Parameter> frame_keys();
/// Of Collection.
std::vector<Parameter> collection_keys();

}  // namespace stimforge
