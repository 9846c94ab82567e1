#include "stimforge/manipulations/art/support/color.hpp"

#include <cmath>
#include <numeric>

#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/art/support/field.hpp"
#include "stimforge/manipulations/art/support/quantile.hpp"

namespace stimforge::art {
namespace {

float brightest(const cv::Vec3f& color) { return std::max({color[0], color[1], color[2]}); }

STIMFORGE_VECTORISED void brighten(const float* rgb, int count, const Exposure exposure,
                                   Saturation saturation, float* __restrict out) {
  for (int i = 0; i < 3 * count; i += 3) {
    const float level = std::max(std::max(rgb[i], rgb[i + 1]), rgb[i + 2]);
    const float chroma = level - std::min(std::min(rgb[i], rgb[i + 1]), rgb[i + 2]);
    const float exposed = saturate(level * exposure.gain * (1.0F / 255));
    const float lift = exposure.shadow_lift * (1 - exposed) + exposure.light_lift * exposed;
    const float new_level = 255 * exposed * (1 + lift * (1 - exposed));
    const float factor = saturation.of_near_grays + (saturation.of_colors - saturation.of_near_grays) *
                                                        ramp(chroma / (level + 1), 0.1F, 0.3F);
    // Chroma rises less than lightness does, or a dark coat's faint tint would become its colour.
    const float spread = std::min(factor * ramp(level, -30, 40) * std::sqrt(new_level / (level + 1e-3F)),
                                  new_level / (chroma + 1e-3F));
    for (int c = i; c < i + 3; ++c) out[c] = std::max(new_level - (level - rgb[c]) * spread, 0.0F);
  }
}

constexpr int lab_steps = 4096;

std::vector<float> lab_curve() {
  std::vector<float> curve(lab_steps + 1);
  for (int i = 0; i <= lab_steps; ++i) {
    const float share = static_cast<float>(i) / lab_steps;
    curve[i] = share > 0.008856F ? std::cbrt(share) : 7.787F * share + 16.0F / 116;
  }
  return curve;
}

}  // namespace

Exposure exposure_for(const cv::Mat3f& colors, const cv::Mat1b& where, float most_gain) {
  cv::Mat1f value(colors.size());
  std::transform(colors[0], colors[0] + colors.total(), value[0], brightest);
  const float gain = std::clamp(240 / (quantile(value, where, 0.97) + 1), 1.0F, most_gain);
  return {gain, 0.2F + 0.65F * ramp(quantile(value, where, 0.5) * gain, 170, 50)};
}

cv::Mat3f brightened(const cv::Mat3f& colors, const Exposure& exposure, Saturation saturation) {
  cv::Mat3f result(colors.size());
  brighten(colors.ptr<float>(), pixel_count(colors), exposure, saturation, result.ptr<float>());
  return result;
}

cv::Vec3f color_variation(const cv::Vec3f& color, Random& random) {
  const float size = 0.45F + brightest(color) / 300;
  const float lighter = random.uniform(-11, 11);
  const float warmer = random.uniform(-6, 6);
  const float greener = random.uniform(-2, 2);
  return cv::Vec3f(lighter + warmer - greener, lighter + greener, lighter - warmer - greener) * size;
}

std::array<cv::Mat1f, 3> lab_planes(const cv::Mat3b& rgb) {
  static const std::vector<float> curve = lab_curve();
  cv::Mat1f levels(1, 256);
  std::iota(levels.begin(), levels.end(), 0.0F);
  const cv::Mat1f linear = to_linear_light(levels) * (lab_steps / 255.0);
  // sRGB to XYZ, relative to the D65 white.
  const cv::Matx33f to_xyz(0.4339F, 0.3762F, 0.1899F, 0.2126F, 0.7152F, 0.0722F, 0.0177F, 0.1095F, 0.8728F);

  std::array planes = {cv::Mat1f(rgb.size()), cv::Mat1f(rgb.size()), cv::Mat1f(rgb.size())};
  for (int i = 0, end = pixel_count(rgb); i < end; ++i) {
    const cv::Vec3b color = rgb[0][i];
    const cv::Vec3f xyz = to_xyz * cv::Vec3f(linear[0][color[0]], linear[0][color[1]], linear[0][color[2]]);
    const float y = curve[cvRound(xyz[1])];
    planes[0][0][i] = 116 * y - 16;
    planes[1][0][i] = 500 * (curve[cvRound(xyz[0])] - y);
    planes[2][0][i] = 200 * (y - curve[cvRound(xyz[2])]);
  }
  return planes;
}

}  // namespace stimforge::art
