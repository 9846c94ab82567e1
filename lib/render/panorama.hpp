#pragma once

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// In degrees.
struct PanoramaView {
  /// To the right of the panorama's middle.
  double azimuth = 0;
  /// Above its horizon.
  double elevation = 0;
  /// Across the view's width.
  double field = 60;
};

/// What a camera sees of an 8-bit equirectangular panorama, as float with the same channels.
cv::Mat view_panorama(const cv::Mat& panorama, const PanoramaView& view, cv::Size size);

}  // namespace stimforge
