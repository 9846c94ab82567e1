#pragma once

#include "stimforge/operator/operator.hpp"

// A window is 8-bit, with the image's size: 255 where the scene shows, and 0 where it is hidden.
namespace stimforge::occlusion {

/// Leaves in the mask and the box what shows of the object.
void narrow_mask(Scene& scene, const cv::Mat& window);

/// The image and the ground fade to `level`. Unless only the context is meant, the mask narrows.
Scene seen_through(Scene scene, const cv::Mat& window, double level, Region region);

/// The same for a window that fades widely. The mask keeps all that shows at all: were it to fade too, a
/// later step on the context would take the object for its edge, and dim it again.
Scene seen_through_veil(Scene scene, const cv::Mat& window, double level, Region region);

}  // namespace stimforge::occlusion
