#pragma once

#include "stimforge/operator/region.hpp"

namespace stimforge {

struct LevelMoments {
  double mean = 0;
  double deviation = 0;

  // As part of a Measure.
  [[nodiscard]] cv::Mat as_row() const {
    return cv::Mat1f({1, 2}, {static_cast<float>(mean), static_cast<float>(deviation)});
  }
  static LevelMoments from_row(const cv::Mat1f& row) { return {row(0), row(1)}; }
};

/// The region's readable pixels, or an error if it has none.
const cv::Mat& readable_pixels(const RegionMasks& region);

/// Of one channel of floats, within `where` if it is given.
LevelMoments moments_of(const cv::Mat& gray, const cv::Mat& where = {});

/// A linear map of `gray`, clipped to 0..255, whose moments within `where` are `wanted` after the clipping.
/// An error if no such map exists.
cv::Mat with_moments(const cv::Mat& gray, const cv::Mat& where, LevelMoments wanted);

}  // namespace stimforge
