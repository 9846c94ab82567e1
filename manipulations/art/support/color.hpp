#pragma once

#include <array>

#include <opencv2/core.hpp>

#include "stimforge/core/random.hpp"

namespace stimforge::art {

/// A tone curve, as a gain and then a lift that peaks in the shadows or the light tones.
struct Exposure {
  float gain = 1;
  float shadow_lift = 0;
  float light_lift = 0;
};

/// Takes the brightest pixels in `where` towards white, by at most `most_gain`, and opens a dark subject's
/// shadows.
Exposure exposure_for(const cv::Mat3f& colors, const cv::Mat1b& where, float most_gain);

/// Factors on the chroma.
struct Saturation {
  float of_near_grays = 1;
  float of_colors = 1;
};

/// Colours as an artist would mix them. Hues stay.
cv::Mat3f brightened(const cv::Mat3f& colors, const Exposure& exposure, Saturation saturation);

/// A small random step in lightness and hue, as between two batches of one colour.
cv::Vec3f color_variation(const cv::Vec3f& color, Random& random);

/// Planes of CIE L*a*b* from RGB. OpenCV's conversion first builds tables, which takes longer than a style.
std::array<cv::Mat1f, 3> lab_planes(const cv::Mat3b& rgb);

}  // namespace stimforge::art
