#pragma once

#include "stimforge/imageset/generate.hpp"

namespace stimforge {

/// Generates a small set from the photographs of assets/demo, which are built into the program.
GenerateSummary generate_demo(const Registry& registry, const Path& folder, const Progress& progress = {});

}  // namespace stimforge
