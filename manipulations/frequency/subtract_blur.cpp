#include "stimforge/manipulations/context/support/gaussian.hpp"
#include "stimforge/manipulations/frequency/support/filter.hpp"

namespace stimforge {
namespace {

struct SubtractBlurOptions {
  Length sigma = pixels(3);
  double level = mid_gray;
  Overflow overflow = Overflow::avoid;
};

Scene subtract_blur(Scene scene, const SubtractBlurOptions& options, StepInputs& inputs) {
  const double sigma = scene.in_pixels(options.sigma);
  const cv::Rect area = gaussian_reach(inputs.region, sigma, scene.image.size());
  const cv::Mat image = scene.image(area);
  const cv::Mat blurred = gaussian_mean(image, area, inputs.region, sigma);
  const int count = image.cols * image.channels();
  const std::vector<float> base(count, static_cast<float>(options.level));
  return with_rows_in_range(std::move(scene), area, inputs.region, options.overflow,
                            [&](int y, float gain, float* row) {
                              add_scaled(image.ptr<float>(y), blurred.ptr<float>(y), count, -1, row);
                              add_scaled(base.data(), row, count, gain, row);
                            });
}

}  // namespace

Operator declare_subtract_blur() {
  return Declaration<SubtractBlurOptions>(
             "subtract_blur", "The image minus its Gaussian blur: the high-pass of Geirhos et al. (2018).",
             subtract_blur)
      .regions({Region::image, Region::object, Region::context})
      .records({gain_column})
      .parameter("sigma", &SubtractBlurOptions::sigma, "The standard deviation of the Gaussian.", {0})
      .parameter("level", &SubtractBlurOptions::level, filter_level_help, {0, 255, "gray level"})
      .choice("overflow", &SubtractBlurOptions::overflow, overflow_names, lower_contrast_help);
}

}  // namespace stimforge
