#pragma once

#include <vector>

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// An image that repeats, with the ever smaller copies that keep it from aliasing. Copies share pixels.
class Texture {
 public:
  /// From sRGB-encoded gray or RGB pixels, 8-bit or float 0..255.
  explicit Texture(const cv::Mat& image);

  [[nodiscard]] cv::Size size() const { return levels_.front().size(); }
  /// Linear RGB, 0..1, averaged over about 2^`level` texels each way.
  [[nodiscard]] cv::Vec3f sample(const cv::Vec2f& uv, float level) const;

 private:
  /// Linear light, in 16 bits. A fourth channel lets one instruction load a texel.
  std::vector<cv::Mat> levels_;
};

}  // namespace stimforge
