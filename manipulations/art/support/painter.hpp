#pragma once

#include <vector>

#include "stimforge/manipulations/art/support/composition.hpp"
#include "stimforge/manipulations/art/support/easel.hpp"

namespace stimforge::art {

/// Paints a part coarse to fine, each brush only where the canvas is still wrong (Hertzmann 1998). The easel
/// is in working pixels. Returns the strokes in order. `jitter` scales the variation in their colour.
std::vector<BrushStroke> paint_part(const Composition::Part& part, float jitter, const Random& random,
                                    Easel& easel);

}  // namespace stimforge::art
