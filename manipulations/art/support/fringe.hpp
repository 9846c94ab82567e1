#pragma once

#include "stimforge/manipulations/art/support/outline.hpp"

namespace stimforge::art {

/// An annotator's polygon takes in slivers of background. This moves the outline inward past them, onto the
/// object's own edge. It judges from inside `shape` alone: a sliver has colours that are rare deeper in, and
/// ends at an edge.
Outline without_fringe(Outline outline, const cv::Mat1b& shape, const cv::Mat3f& colors);

}  // namespace stimforge::art
