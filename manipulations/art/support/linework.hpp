#pragma once

#include <vector>

#include "stimforge/manipulations/art/support/flow.hpp"
#include "stimforge/manipulations/art/support/pen.hpp"
#include "stimforge/manipulations/art/support/subject.hpp"

namespace stimforge::art {

/// The subject's lightness, about 0 to 1, exposed and stretched so that dark and pale things both show form.
cv::Mat1f exposed_tone(const Subject& subject);

/// The way that the edges of `tone` run, at the scale of a line.
Flow line_flow(const cv::Mat1f& tone);

/// Tapered lines on the dark side of edges and along dark creases, clear of the outline. They follow the
/// crests of a flow-guided difference of Gaussians (Kang et al. 2007). A `detail` above 1 keeps fainter ones.
std::vector<PenLine> inner_lines(const Subject& subject, const cv::Mat1f& tone, const Flow& flow, float width,
                                 float detail);

/// The outline in one line, heavier on the side away from a light at the top left, lighter on thin parts.
std::vector<PenLine> contour_lines(const Subject& subject, float width);

/// The canvas's share of solid ink, for marks much darker than what surrounds them: eyes, noses, stripes.
cv::Mat1f dark_marks(const Subject& subject, const cv::Mat1f& tone, const Flow& flow, const Sheet& sheet);

}  // namespace stimforge::art
