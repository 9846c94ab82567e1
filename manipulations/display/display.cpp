#include <algorithm>
#include <cmath>

#include "stimforge/core/error.hpp"
#include "stimforge/manipulations/color/support/tone_curve.hpp"
#include "stimforge/operator/operator.hpp"

namespace stimforge {
namespace {

enum class Intent { linear, srgb };

struct DisplayOptions {
  double gamma = 2.2;
  CurvePoints table;
  Intent levels = Intent::linear;
};

/// For each measured level, the display's light as a share of its range, to the power 1 / gamma. That is
/// nearly a straight line, so few measurements interpolate well.
std::vector<CurvePoints::Point> straightened(const DisplayOptions& options) {
  std::vector<CurvePoints::Point> points = options.table.points;
  if (points.empty()) return {{0, 0}, {255, 1}};
  if (points.front().x != 0 || points.back().x != 255)
    fail("the table's levels run from {} to {}, but must run from 0 to 255", points.front().x,
         points.back().x);
  const double black = points.front().y;
  const double range = points.back().y - black;
  if (!(range > 0)) fail("the table's luminance at 255 must be above that at 0");
  constexpr double photometer_noise = 0.01;
  double highest = 0;
  for (auto& [level, light] : points) {
    const double share = (light - black) / range;
    if (share < highest - photometer_noise)
      fail("the table's luminance falls at level {}, but must rise throughout", level);
    highest = std::max(highest, share);
    light = std::pow(std::min(highest, 1.0), 1 / options.gamma);
  }
  return points;
}

Scene display(Scene scene, const DisplayOptions& options, StepInputs& /*inputs*/) {
  const std::vector<CurvePoints::Point> points = straightened(options);
  const ToneCurve curve([&](double level) {
    auto light = static_cast<float>(level);
    if (options.levels == Intent::srgb) ToneCurve::decoding().apply(&light, 1, &light);
    const double wanted = std::pow(std::min(light / 255, 1.0F), static_cast<float>(1 / options.gamma));
    const auto above = std::ranges::lower_bound(points, wanted, {}, &CurvePoints::Point::y);
    if (above == points.begin()) return 0.0;
    const auto below = above - 1;
    return std::lerp(below->x, above->x, (wanted - below->y) / (above->y - below->y));
  });
  scene.image = curve.applied_to(scene.image);
  scene.ground.release();
  return scene;
}

}  // namespace

Operator declare_display() {
  return Declaration<DisplayOptions>("display",
                                     "Corrects for a display's gamma or measured luminances, so that it "
                                     "gives the light that the levels stand for.",
                                     display)
      .comes_last()
      .parameter("gamma", &DisplayOptions::gamma,
                 "The display's exponent. With a table, it only guides the interpolation.", {0.1, 10})
      .curve("table", &DisplayOptions::table, "level", "luminance",
             "Measurements from level 0 to 255: a CSV file with the columns level and luminance, or a list "
             "as in 0:0.2,128:22,255:100.")
      .choice("levels", &DisplayOptions::levels, {"linear", "srgb"},
              "What the image's levels stand for: luminance in proportion, or a photo's sRGB.")
      .checks([](const DisplayOptions& options) { straightened(options); });
}

}  // namespace stimforge
