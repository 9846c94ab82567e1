#include "stimforge/core/pixels.hpp"
#include "stimforge/operator/operator.hpp"

namespace stimforge {
namespace {

struct GrayOptions {};

Scene gray(Scene scene, const GrayOptions& /*options*/, StepInputs& inputs) {
  const Region region = inputs.region.region;
  const int channels = region == Region::image ? 1 : scene.image.channels();
  const auto without_color = [&](const cv::Mat& image) {
    return with_channels(with_channels(image, 1), channels);
  };
  scene.image = without_color(scene.image);
  if (!scene.ground.empty() && region != Region::object) scene.ground = without_color(scene.ground);
  return scene;
}

}  // namespace

Operator declare_gray() {
  return Declaration<GrayOptions>("gray", "Removes colour, with the Rec. 601 weights.", gray)
      .regions({Region::image, Region::object, Region::context});
}

}  // namespace stimforge
