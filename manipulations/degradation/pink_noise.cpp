#include "stimforge/manipulations/color/support/planes.hpp"
#include "stimforge/manipulations/degradation/support/noise.hpp"

namespace stimforge {
namespace {

struct PinkNoiseOptions : NoiseOptions {
  double exponent = 1;
};

Scene pink_noise(Scene scene, const PinkNoiseOptions& options, StepInputs& inputs) {
  // Over the whole image, so that the region's size does not decide which frequencies there are.
  std::vector<cv::Mat> channels(options.color ? scene.image.channels() : 1);
  for (std::size_t i = 0; i < channels.size(); ++i)
    channels[i] =
        power_law_noise(scene.image.size(), options.exponent, inputs.random.stream(i))(inputs.region.bounds);
  const cv::Mat noise = merged(channels);
  return with_noise(std::move(scene), options, inputs.region, [&](int y, std::span<float> values) {
    std::copy_n(noise.ptr<float>(y), values.size(), values.begin());
  });
}

}  // namespace

Operator declare_pink_noise() {
  return declare_noise<PinkNoiseOptions>(
             "pink_noise", "Adds noise whose amplitude falls with frequency, as that of natural scenes does.",
             pink_noise, "sd", "The noise's standard deviation over the whole image.")
      .parameter("exponent", &PinkNoiseOptions::exponent, "The amplitude is 1 / frequency to this power.",
                 {0, 3})
      .example("pink_noise sd=0.15");
}

}  // namespace stimforge
