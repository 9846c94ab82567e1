#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/color/support/lightness.hpp"
#include "stimforge/manipulations/color/support/tone_curve.hpp"
#include "stimforge/operator/operator.hpp"

namespace stimforge {
namespace {

struct FalseColorOptions {};

// Both chromatic axes of DKL space are linear in light and zero for grays, so negating them mirrors a colour
// through the gray of its luminance. No cone fundamentals are needed.
STIMFORGE_VECTORISED void mirror_chroma(const float* rgb, int count, float* __restrict out) {
  for (int i = 0; i < 3 * count; i += 3) {
    const float luminance = weighted(rgb + i, luminance_weights);
    add_chroma(rgb + i, luminance, -1, luminance, out + i);
  }
}

Scene false_color(Scene scene, const FalseColorOptions& /*options*/, StepInputs& /*inputs*/) {
  cv::Mat result(scene.image.size(), scene.image.type());
  const int count = 3 * result.cols;
  std::vector<float> linear(count);
  for (int y = 0; y < result.rows; ++y) {
    auto* row = result.ptr<float>(y);
    ToneCurve::decoding().apply(scene.image.ptr<float>(y), count, linear.data());
    mirror_chroma(linear.data(), result.cols, row);
    ToneCurve::encoding().apply(row, count, row);
  }
  scene.image = result;
  return scene;
}

}  // namespace

Operator declare_false_color() {
  return Declaration<FalseColorOptions>(
             "false_color",
             "Gives each pixel its opponent colour at the same luminance, made paler where it would not fit.",
             false_color)
      .regions({Region::image, Region::object, Region::context})
      .needs_color();
}

}  // namespace stimforge
