#pragma once

#include <functional>
#include <vector>

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// A smooth function of levels 0..255, tabulated so that it costs the same whatever it is. Levels beyond the
/// range are clipped first.
class ToneCurve {
 public:
  explicit ToneCurve(const std::function<double(double level)>& function);

  void apply(const float* levels, int count, float* out) const;
  [[nodiscard]] cv::Mat applied_to(const cv::Mat& image) const;

  /// From sRGB levels to linear light 0..255, and back.
  static const ToneCurve& decoding();
  static const ToneCurve& encoding();

 private:
  /// Evenly spaced in the square root of the level, since power laws are steepest at black.
  std::vector<float> samples_;
};

}  // namespace stimforge
