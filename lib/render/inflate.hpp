#pragma once

#include "stimforge/render/mesh.hpp"

namespace stimforge {

struct Inflation {
  /// Thickness over width, for a round object. At 1 a disc becomes a sphere.
  double plumpness = 0.6;
  /// The rim that without_context() cleans, as a share of the object's longer side.
  double fringe = 0.025;
};

/// A closed, rounded, normalised mesh whose outline from +Z is the mask's, with the float image on both
/// sides. No colour comes from outside the mask. A mask that is all 0 is an error.
Mesh inflate(const cv::Mat& image, const cv::Mat& mask, const Inflation& inflation = {});

}  // namespace stimforge
