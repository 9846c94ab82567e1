#pragma once

#include <opencv2/core/mat.hpp>

// Ways to hide what is in a box. None reads a pixel of it, so neither a ghost nor a shape can stay. Where the
// box is the whole image, the result is mid gray.
namespace stimforge {

/// `box` with room for the slivers that an outline leaves outside it.
cv::Rect with_slivers(const cv::Rect& box, cv::Size image);

/// The largest of the four strips that lie beside `box` and span the image.
cv::Rect largest_strip(const cv::Rect& box, cv::Size image);

/// One gray level. Float pixels.
cv::Mat filled_over(const cv::Mat& image, const cv::Rect& box, double level);

/// Repeats that strip from the image's corner, as ImageNet-9 does (Xiao et al. 2021). Any pixel type.
cv::Mat tiled_over(const cv::Mat& image, const cv::Rect& box);

/// Reflects the surroundings in the box's sides, which leaves no seam. Float pixels.
cv::Mat mirrored_over(const cv::Mat& image, const cv::Rect& box);

}  // namespace stimforge
