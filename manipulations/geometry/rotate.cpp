#include <cmath>

#include "stimforge/core/angles.hpp"
#include "stimforge/manipulations/geometry/support/affine.hpp"

namespace stimforge {
namespace {

using namespace geometry;

struct RotateOptions : MotionOptions {
  double angle = 90;
};

Motion rotation(const Scene& scene, const RotateOptions& options, const RegionMasks& region) {
  const double radians = to_radians(options.angle);
  cv::Point2d turn(std::cos(radians), std::sin(radians));
  if (std::abs(std::remainder(options.angle, 90)) < 1e-4) turn = cv::Point(turn);
  return about_centre({turn.x, turn.y, -turn.y, turn.x}, scene, region);
}

}  // namespace

Operator declare_rotate() {
  auto declaration = declare_motion<RotateOptions, rotation>(
      "rotate", "Turns a region about its centre. Quarter turns change no pixel's value.");
  return with_motion_parameters(
      declaration.regions({Region::image, Region::object, Region::context})
          .example("rotate region=object angle=30 cut=allow")
          .parameter("angle", &RotateOptions::angle, "Anticlockwise.", {-360, 360, "degrees"}));
}

}  // namespace stimforge
