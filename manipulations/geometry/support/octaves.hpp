#pragma once

#include <opencv2/core/mat.hpp>

namespace stimforge::geometry {

/// A smooth float image, kept at every (2^octave)th pixel. Each octave's points are among the finer one's, so
/// reading it bilinearly gives the same values after refined().
struct Coarse {
  cv::Mat values;
  int octave = 0;
};

cv::Size size_at(int octave, cv::Size full);
/// The next octave: every other point.
Coarse thinned(const Coarse& image);
/// At `octave`, or as it is if it is that fine already.
Coarse refined(Coarse image, int octave, cv::Size full);

}  // namespace stimforge::geometry
