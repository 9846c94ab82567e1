#pragma once

#include "stimforge/manipulations/degradation/support/levels.hpp"
#include "stimforge/spectral/plane.hpp"

namespace stimforge {

inline constexpr const char* settle_help =
    "If levels would leave 0 to 255: nudge the phases until they fit or, if that takes too much, lower the "
    "contrast; clip them; or stop. Lowering and clipping are flagged.";

/// The image of `planes` within 0..255, as `overflow` says. To avoid clipping and keep the amplitudes, it
/// folds what overflows back into range and restores them, in turns. That is also how phases are recovered,
/// so the result stands only if it has moved little, and hardly towards `unscrambled`, where that is given.
cv::Mat settled_image(std::vector<Plane> planes, Overflow overflow, Scene& scene,
                      const cv::Mat& unscrambled = {});

}  // namespace stimforge
