#pragma once

#include <array>

#include <opencv2/core/mat.hpp>

#include "stimforge/core/fast_math.hpp"

namespace stimforge {

/// The one channel of a colour image that an operator for gray images works on. All are the level of a gray.
enum class Lightness {
  /// Rec. 601, as `gray` and the features take it.
  luma,
  /// The gray of the same CIE luminance, and so of the same L*.
  luminance,
  /// HSV's: the largest of red, green and blue.
  value,
};

/// A gray image is shared, not copied.
cv::Mat lightness_of(const cv::Mat& image, Lightness kind);

/// `image` with a new lightness, from 0 to 255. Hues stay; a colour is made paler only if it would not fit.
cv::Mat with_lightness(const cv::Mat& image, const cv::Mat& lightness, Lightness kind);

/// Of linear sRGB.
constexpr std::array<float, 3> luminance_weights = {0.2126F, 0.7152F, 0.0722F};

/// Writes `gray` plus `factor` times the differences of `rgb` from `own_gray`, or as much of them as fits.
[[gnu::always_inline]] inline void add_chroma(const float* rgb, float own_gray, float factor, float gray,
                                              float* out) {
  constexpr float tiny = 1e-6F;
  const float red = factor * (rgb[0] - own_gray);
  const float green = factor * (rgb[1] - own_gray);
  const float blue = factor * (rgb[2] - own_gray);
  const float above = fast_max(red, fast_max(green, fast_max(blue, tiny)));
  const float below = fast_max(-red, fast_max(-green, fast_max(-blue, tiny)));
  // The least of 1, (255 - gray) / above and gray / below, with one division.
  const float share = fast_min(fast_min((255 - gray) * below, gray * above) / (above * below), 1);
  out[0] = gray + share * red;
  out[1] = gray + share * green;
  out[2] = gray + share * blue;
}

[[gnu::always_inline]] inline float weighted(const float* rgb, const std::array<float, 3>& weights) {
  return weights[0] * rgb[0] + weights[1] * rgb[1] + weights[2] * rgb[2];
}

}  // namespace stimforge
