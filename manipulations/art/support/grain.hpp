#pragma once

#include <opencv2/core/mat.hpp>

#include "stimforge/core/random.hpp"

namespace stimforge::art {

/// Noise of mean 0 and a deviation near 1, whose grains are about `grain` pixels wide.
cv::Mat1f noise(cv::Size size, double grain, Random random);

}  // namespace stimforge::art
