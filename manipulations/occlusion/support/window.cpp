#include "stimforge/manipulations/occlusion/support/window.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/simd.hpp"

namespace stimforge::occlusion {
namespace {

template <int Channels>
[[gnu::always_inline]] inline void fade_pixels(const float* image, const uchar* window, int count,
                                               float level, float* __restrict out) {
  for (int x = 0; x < count; ++x) {
    const float share = window[x] * (1.0F / 255);
    for (int i = x * Channels; i < (x + 1) * Channels; ++i) out[i] = share * image[i] + (1 - share) * level;
  }
}

STIMFORGE_VECTORISED void fade(const cv::Mat& image, const cv::Mat& window, float level, cv::Mat& out) {
  for (int y = 0; y < image.rows; ++y) {
    if (image.channels() == 1) {
      fade_pixels<1>(image.ptr<float>(y), window.ptr(y), image.cols, level, out.ptr<float>(y));
    } else {
      fade_pixels<3>(image.ptr<float>(y), window.ptr(y), image.cols, level, out.ptr<float>(y));
    }
  }
}

STIMFORGE_VECTORISED void multiply(const uchar* a, const uchar* b, int count, uchar* __restrict out) {
  for (int x = 0; x < count; ++x) out[x] = static_cast<std::uint16_t>(a[x] * b[x] + 127) / 255;
}

}  // namespace

void narrow_mask(Scene& scene, const cv::Mat& window) {
  if (scene.box.empty()) return;
  cv::Mat mask(window.size(), CV_8UC1);
  for (int y = 0; y < mask.rows; ++y) multiply(scene.mask.ptr(y), window.ptr(y), mask.cols, mask.ptr(y));
  scene.mask = mask;
  const cv::Rect visible = cv::boundingRect(mask(scene.box));
  scene.box = visible.empty() ? visible : visible + scene.box.tl();
}

Scene seen_through(Scene scene, const cv::Mat& window, double level, Region region) {
  for (cv::Mat* image : {&scene.image, &scene.ground}) {
    if (image->empty()) continue;
    cv::Mat faded(image->size(), image->type());
    fade(*image, window, static_cast<float>(level), faded);
    *image = faded;
  }
  if (region != Region::context) narrow_mask(scene, window);
  return scene;
}

}  // namespace stimforge::occlusion
