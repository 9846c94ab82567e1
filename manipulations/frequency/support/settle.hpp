#pragma once

#include "stimforge/manipulations/degradation/support/levels.hpp"
#include "stimforge/spectral/plane.hpp"

// An image within 0..255, as `overflow` says. To avoid clipping and keep the amplitudes, what overflows is
// folded back into range and they are restored, in turns.
namespace stimforge {

/// The amplitudes are kept, or it is an error. A picture that this changes much is flagged.
cv::Mat settled_match(Plane plane, Overflow overflow, Scene& scene);

/// Phases are recovered in the same way, so the result stands only if it has moved little, and hardly towards
/// `unscrambled`. Otherwise the contrast is lowered.
cv::Mat settled_scramble(std::vector<Plane> planes, Overflow overflow, Scene& scene,
                         const cv::Mat& unscrambled);

}  // namespace stimforge
