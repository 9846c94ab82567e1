#include "stimforge/core/pixels.hpp"
#include "stimforge/manipulations/context/support/gaussian.hpp"
#include "stimforge/operator/operator.hpp"

namespace stimforge {
namespace {

enum class Light { encoded, linear };

struct BlurOptions {
  Length sigma = pixels(2);
  Light light = Light::encoded;
};

Scene blur(Scene scene, const BlurOptions& options, StepInputs& inputs) {
  const double sigma = scene.in_pixels(options.sigma);
  if (sigma == 0) return scene;
  const cv::Rect area = gaussian_reach(inputs.region, sigma, scene.image.size());
  cv::Mat patch = options.light == Light::linear ? to_linear_light(scene.image(area)) : scene.image(area);
  patch = gaussian_mean(patch, area, inputs.region, sigma);
  if (options.light == Light::linear) patch = to_encoded_light(patch);
  scene.image = with_patch(scene.image, area, patch);
  return scene;
}

}  // namespace

Operator declare_blur() {
  return Declaration<BlurOptions>(
             "blur", "Gaussian blur. The object and the context never bleed into each other.", blur)
      .regions({Region::image, Region::object, Region::context, Region::boundary})
      .parameter("sigma", &BlurOptions::sigma, "The standard deviation of the Gaussian.", {0})
      .choice("light", &BlurOptions::light, {"encoded", "linear"},
              "Averages gray levels, as most tools do, or linear light, as optics do.");
}

}  // namespace stimforge
