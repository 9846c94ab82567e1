#include "stimforge/render/layer.hpp"

#include <cmath>
#include <numeric>

#include <opencv2/core.hpp>

#include "stimforge/core/parallel.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

constexpr int encoding_steps = 4096;

/// sRGB values by the root of linear light, against which they are nearly straight: the steps are under a
/// tenth of a gray level.
const cv::Mat_<float>& encoding_table() {
  static const cv::Mat_<float> table = [] {
    cv::Mat_<float> roots(1, encoding_steps + 1);
    std::iota(roots.begin(), roots.end(), 0.0F);
    return cv::Mat(
        cv::min(to_encoded_light(roots.mul(roots, 255.0 / (encoding_steps * encoding_steps))), 255));
  }();
  return table;
}

STIMFORGE_VECTORISED void encode(const float* table, float knee, int count, float* __restrict values) {
  const float headroom = 1 - knee;
  for (int i = 0; i < count; ++i) {
    const float excess = std::max(values[i] - knee, 1e-12F);
    const float light = std::min(values[i], knee + headroom * excess / (excess + headroom));
    values[i] =
        table[static_cast<int>(std::rint(std::sqrt(std::min(1.0F, std::max(0.0F, light))) * encoding_steps))];
  }
}

}  // namespace

cv::Mat develop(const Layer& layer, const Shadows& shadows) {
  cv::Mat_<cv::Vec3f> light(layer.size());
  for_each_index(light.rows, [&](int y) {
    const Patch* patches = layer.row(y);
    cv::Vec3f* row = light[y];
    const cv::Vec2f* hidden = shadows.empty() ? nullptr : shadows[y];
    for (int x = 0; x < light.cols; ++x) {
      const cv::Vec2f seen = hidden == nullptr ? cv::Vec2f(1, 1) : cv::Vec2f(1, 1) - hidden[x];
      row[x] = patches[x].from_sun * seen[0] + patches[x].from_sky * seen[1];
    }
    encode(encoding_table()[0], layer.knee(), 3 * light.cols, light.ptr<float>(y));
  });
  return light;
}

}  // namespace stimforge
