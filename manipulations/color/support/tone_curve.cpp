#include "stimforge/manipulations/color/support/tone_curve.hpp"

#include <algorithm>
#include <cmath>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

constexpr int steps = 1024;

STIMFORGE_VECTORISED void interpolate(const float* levels, int count, const float* __restrict samples,
                                      float* out) {
#pragma omp simd
  for (int i = 0; i < count; ++i) {
    const float position = std::sqrt(std::min(std::max(levels[i], 0.0F), 255.0F) * (steps * steps / 255.0F));
    const int below = static_cast<int>(position);
    out[i] = samples[below] + (position - static_cast<float>(below)) * (samples[below + 1] - samples[below]);
  }
}

ToneCurve curve_of(cv::Mat (*conversion)(const cv::Mat&)) {
  return ToneCurve(
      [&](double level) { return conversion(cv::Mat1f(1, 1, static_cast<float>(level))).at<float>(0); });
}

}  // namespace

ToneCurve::ToneCurve(const std::function<double(double)>& function) : samples_(steps + 2) {
  for (int i = 0; i <= steps; ++i)
    samples_[i] = static_cast<float>(function(255.0 * i * i / (steps * steps)));
  samples_.back() = samples_[steps];
}

void ToneCurve::apply(const float* levels, int count, float* out) const {
  interpolate(levels, count, samples_.data(), out);
}

cv::Mat ToneCurve::applied_to(const cv::Mat& image) const {
  cv::Mat result(image.size(), image.type());
  for (int y = 0; y < image.rows; ++y)
    apply(image.ptr<float>(y), image.cols * image.channels(), result.ptr<float>(y));
  return result;
}

const ToneCurve& ToneCurve::decoding() {
  static const ToneCurve curve = curve_of(to_linear_light);
  return curve;
}

const ToneCurve& ToneCurve::encoding() {
  static const ToneCurve curve = curve_of(to_encoded_light);
  return curve;
}

}  // namespace stimforge
