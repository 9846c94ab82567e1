#include <cmath>

#include <opencv2/core.hpp>

#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/frequency/support/filter.hpp"

namespace stimforge {
namespace {

struct OrientationFilterOptions : FilterOptions {
  double angle = 0;
  double sd = 14;
  double level = mid_gray;
};

/// From directions of frequency, clockwise in degrees, to the exponents of the Gaussian.
STIMFORGE_VECTORISED void to_exponents(float* directions, int count, float centre, float factor) {
  for (int i = 0; i < count; ++i) {
    const float half_turns = (directions[i] - centre) / 180;
    const float off = 180 * (half_turns - std::nearbyint(half_turns));
    directions[i] = std::max(factor * off * off, -27.0F);
  }
}

Scene orientation_filter(const Scene& scene, const OrientationFilterOptions& options, StepInputs& inputs) {
  const auto gains = [&](const Bins& bins, int block) {
    cv::Mat1f values;
    cv::phase(bins.across(), bins.down(block), values, true);
    // Frequency points across a contour, and rows run downwards.
    to_exponents(values[0], values.cols, static_cast<float>(90 - options.angle),
                 static_cast<float>(-0.5 / (options.sd * options.sd)));
    cv::exp(values, values);
    return values;
  };
  // The filter has no scale, so no margin is wide enough. This one keeps opposite borders well apart.
  const double reach = scene.scale().shorter_side / 8.0;
  return filtered(scene, {gains, reach, options.level}, options, inputs.region);
}

}  // namespace

Operator declare_orientation_filter() {
  return declare_filter<OrientationFilterOptions>(
             "orientation_filter",
             "Keeps contours near one orientation, by a Gaussian in angle (Dakin and Watt 2009).",
             orientation_filter)
      .parameter("angle", &OrientationFilterOptions::angle,
                 "Of the contours that stay, anticlockwise: 0 is horizontal, 90 vertical.",
                 {-360, 360, "degrees"})
      .parameter("sd", &OrientationFilterOptions::sd, "The Gaussian's standard deviation.",
                 {0.5, 180, "degrees"})
      .parameter("level", &OrientationFilterOptions::level, filter_level_help, {0, 255, "gray level"})
      .example("orientation_filter angle=0 sd=20");
}

}  // namespace stimforge
