#include "stimforge/render/layer.hpp"

#include "stimforge/core/pixels.hpp"
#include "stimforge/render/rows.hpp"

namespace stimforge {

cv::Mat develop(const Layer& layer, const Shadows& shadows) {
  cv::Mat_<cv::Vec3f> light(layer.size());
  for_each_row(light.rows, [&](int y) {
    for (int x = 0; x < light.cols; ++x) {
      const Patch& patch = layer.row(y)[x];
      const cv::Vec2f hidden = shadows.empty() ? cv::Vec2f() : shadows(y, x);
      const cv::Vec3f sum = patch.from_sun * (1 - hidden[0]) + patch.from_sky * (1 - hidden[1]);
      for (int c = 0; c < 3; ++c) light(y, x)[c] = 255 * std::clamp(sum[c], 0.0F, 1.0F);
    }
    to_encoded_light(light.row(y)).copyTo(light.row(y));
  });
  return light;
}

}  // namespace stimforge
