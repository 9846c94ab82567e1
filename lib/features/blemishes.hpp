#pragma once

#include <vector>

#include "stimforge/core/scene.hpp"

namespace stimforge::analysis {

struct Blemish {
  /// NaN where there is nothing to measure.
  double share;
  /// 8-bit, and 255 where it is.
  cv::Mat map;
};

/// The pixels whose channels are all at 0 or 255, as a share of the image. A region that is nearly all such
/// pixels was painted so, and does not count; nor does a line drawing on it.
Blemish clipped_pixels(const Scene& scene);

/// The points of the object's outline around which the image is even in every channel, as a share of the
/// outline.
Blemish vanishing_edges(const Scene& scene);

}  // namespace stimforge::analysis
