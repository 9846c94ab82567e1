#pragma once

#include "stimforge/core/random.hpp"
#include "stimforge/manipulations/art/support/subject.hpp"

namespace stimforge::art {

/// The canvas's graphite, 0 to 1, from layers of pencil strokes. The first follows the subject's form; darker
/// parts gain others across it. `darkness` and `tensor` (see edge_tensor) are in working pixels.
cv::Mat1f hatch(const Subject& subject, const cv::Mat1f& darkness, const cv::Mat2f& tensor,
                const Sheet& sheet, const Random& random);

}  // namespace stimforge::art
