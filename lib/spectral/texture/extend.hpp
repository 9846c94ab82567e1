#pragma once

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// A whole image made from the `known` pixels alone, to analyse a texture that fills only part of a picture.
/// Elsewhere it has their smooth continuation plus shifted copies of their detail. Statistics weighted by a
/// mask would need no filling, but can contradict each other, and synthesis then diverges.
cv::Mat extend_texture(const cv::Mat& image, const cv::Mat& known);

}  // namespace stimforge
