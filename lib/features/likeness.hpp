#pragma once

#include <array>

#include <opencv2/core/mat.hpp>

// Whether two pictures are one photo, despite another size, brightness, compression, mirroring or a slight
// crop.

namespace stimforge::analysis {

/// A picture's coarse layout, of length 1, or 0 for a flat one. Mirroring negates the second half.
using Fingerprint = std::array<double, 64>;
Fingerprint fingerprint(const cv::Mat& image);

/// The correlation of two pictures' fine detail, where they fit best. Much slower than comparing
/// fingerprints.
double likeness(const cv::Mat& first, const cv::Mat& second);

}  // namespace stimforge::analysis
