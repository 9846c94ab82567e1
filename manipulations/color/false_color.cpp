#include "stimforge/core/light.hpp"
#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/color/support/lightness.hpp"
#include "stimforge/operator/operator.hpp"

namespace stimforge {
namespace {

struct FalseColorOptions {};

// Both chromatic axes of DKL space are linear in light and zero for grays, so negating them mirrors a colour
// through the gray of its luminance. No cone fundamentals are needed.
STIMFORGE_VECTORISED void mirror_chroma(const float* rgb, int count, float* __restrict out) {
  for (std::ptrdiff_t x = 0; x < count; ++x) {
    const float luminance = weighted(rgb + 3 * x, luminance_weights);
    add_chroma(rgb + 3 * x, luminance, -1, clipped(luminance), out + 3 * x);
  }
}

Scene false_color(Scene scene, const FalseColorOptions& /*options*/, StepInputs& /*inputs*/) {
  cv::Mat result(scene.image.size(), scene.image.type());
  const int count = 3 * result.cols;
  std::vector<float> linear(count);
  for (int y = 0; y < result.rows; ++y) {
    auto* row = result.ptr<float>(y);
    decode_light(scene.image.ptr<float>(y), count, linear.data());
    mirror_chroma(linear.data(), result.cols, row);
    encode_light(row, count, row);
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
