#pragma once

#include "stimforge/manipulations/shape/support/curve.hpp"

namespace stimforge {

/// The loops along which an 8-bit mask crosses half its greatest value: one round each 8-connected part and
/// each hole, closed along the frame where the mask meets it. Each ends on the point it starts from, and has
/// the object on the side where the cross product with its direction is positive. Holes of under `pinhole`
/// pixels are ignored. Points keep `clearance` away from pixel centres.
std::vector<Curve> trace_outlines(const cv::Mat& mask, double pinhole, float clearance = 0);

}  // namespace stimforge
