#pragma once

#include "stimforge/core/scene.hpp"

namespace stimforge {

/// The scene with all beyond `area` at `level`. Others of the object's category vanish with the context.
Scene only_within(Scene scene, const cv::Rect& area, double level);

}  // namespace stimforge
