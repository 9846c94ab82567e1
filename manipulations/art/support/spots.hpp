#pragma once

#include "stimforge/manipulations/art/support/pen.hpp"
#include "stimforge/manipulations/art/support/subject.hpp"

namespace stimforge::art {

/// Dots on the few clearest spots that are darker than everything around them. Eyes and nostrils are too
/// short to be lines, yet a face is lost without them.
std::vector<PenLine> dark_spots(const Subject& subject, const cv::Mat1f& smooth_tone, float least_contrast);

}  // namespace stimforge::art
