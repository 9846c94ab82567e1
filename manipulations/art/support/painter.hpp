#pragma once

#include <vector>

#include "stimforge/core/random.hpp"
#include "stimforge/manipulations/art/support/composition.hpp"
#include "stimforge/manipulations/art/support/easel.hpp"

namespace stimforge::art {

struct Manner {
  /// Scales the variation in the strokes' colour.
  float jitter;
  /// Scales the accents that mark the outline where the object's colour is its setting's.
  float emphasis;
};

/// Paints a part coarse to fine, each brush only where the canvas is still wrong (Hertzmann 1998). The easel
/// is in working pixels. Returns the strokes in order.
std::vector<BrushStroke> paint_part(const Composition::Part& part, const Manner& manner, const Random& random,
                                    Easel& easel);

}  // namespace stimforge::art
