#include <cmath>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/simd.hpp"
#include "stimforge/operator/operator.hpp"

namespace stimforge {
namespace {

enum class Light { encoded, linear };

struct BlurOptions {
  Length sigma = pixels(2);
  Light light = Light::encoded;
};

int radius_of(double sigma) { return static_cast<int>(std::ceil(4 * sigma)); }

cv::Mat gaussian(const cv::Mat& image, double sigma) {
  const cv::Mat kernel = cv::getGaussianKernel(2 * radius_of(sigma) + 1, sigma, CV_32F);
  cv::Mat blurred;
  cv::sepFilter2D(image, blurred, CV_32F, kernel, kernel, {-1, -1}, 0,
                  cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  return blurred;
}

STIMFORGE_VECTORISED void normalise_row(float* __restrict sums, const float* weights, const float* original,
                                        int count) {
  for (int i = 0; i < count; ++i) {
    const float unchanged = original[i];
    sums[i] = weights[i] > 0 ? sums[i] / weights[i] : unchanged;
  }
}

/// The Gaussian mean of the readable pixels. A pixel with none in reach stays as it is.
cv::Mat gaussian_within(const cv::Mat& image, const cv::Mat& readable, double sigma) {
  cv::Mat presence;
  readable.convertTo(presence, CV_32F, 1.0 / 255);
  cv::Mat sums = gaussian(image.mul(with_channels(presence, image.channels())), sigma);
  const cv::Mat weights = with_channels(gaussian(presence, sigma), image.channels());
  for (int y = 0; y < image.rows; ++y) {
    normalise_row(sums.ptr<float>(y), weights.ptr<float>(y), image.ptr<float>(y),
                  image.cols * image.channels());
  }
  return sums;
}

Scene blur(Scene scene, const BlurOptions& options, StepInputs& inputs) {
  const double sigma = scene.in_pixels(options.sigma);
  if (sigma == 0) return scene;
  if (sigma > std::max({scene.image.rows, scene.image.cols, 64}))
    fail("sigma is {} px, wider than the image", sigma);

  const cv::Rect area = padded(inputs.region.bounds, radius_of(sigma), scene.image.size());
  const cv::Mat& readable = inputs.region.readable;
  cv::Mat patch = options.light == Light::linear ? to_linear_light(scene.image(area)) : scene.image(area);
  patch = readable.empty() ? gaussian(patch, sigma) : gaussian_within(patch, readable(area), sigma);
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
