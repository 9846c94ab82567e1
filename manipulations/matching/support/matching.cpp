#include "stimforge/manipulations/matching/support/matching.hpp"

#include <algorithm>

#include <opencv2/core.hpp>

#include "stimforge/core/pixels.hpp"

namespace stimforge {
namespace {

/// `ground` with each level mapped as it was, on average, from `before` to `after`.
cv::Mat toned_alike(const cv::Mat& ground, const cv::Mat1b& before, const cv::Mat1f& after,
                    const cv::Mat& where) {
  std::array<double, 256> sums{};
  std::array<int, 256> counts{};
  for (int y = 0; y < before.rows; ++y) {
    for (int x = 0; x < before.cols; ++x) {
      if (!where.empty() && where.at<uchar>(y, x) == 0) continue;
      sums[before(y, x)] += after(y, x);
      ++counts[before(y, x)];
    }
  }
  cv::Mat1f map(1, 256);
  for (int level = 0; level < 256; ++level) {
    // A level that only the hidden ground has goes with the nearest that was seen.
    int seen = level;
    for (int away = 1; counts[seen] == 0 && away < 512; ++away)
      seen = std::clamp(level + (away % 2 == 0 ? away / 2 : -away / 2 - 1), 0, 255);
    map(level) = static_cast<float>(sums[seen] / std::max(counts[seen], 1));
  }
  cv::Mat toned;
  cv::LUT(to_bytes(ground), map, toned);
  return toned;
}

/// Of the pixels in `area` whose weight is full, judged from every few rows.
double newly_saturated(const cv::Mat1f& before, const cv::Mat1f& after, const cv::Rect& area,
                       const cv::Mat& weight) {
  const auto is_extreme = [](float level) { return static_cast<int>(std::abs(level - 127.5F) >= 127); };
  int pixels = 0;
  int saturated = 0;
  for (int y = area.y; y < area.br().y; y += area.height / 16 + 1) {
    const uchar* weights = weight.empty() ? nullptr : weight.ptr(y);
    const float* was = before[y];
    const float* is = after[y];
    for (int x = area.x, end = area.br().x; x < end; ++x) {
      const int counted = weights == nullptr || weights[x] == 255 ? 1 : 0;
      pixels += counted;
      saturated += counted & is_extreme(is[x]) & ~is_extreme(was[x]);
    }
  }
  return 1.0 * saturated / std::max(pixels, 1);
}

}  // namespace

Scene with_new_lightness(Scene scene, const MatchOptions& options, const RegionMasks& region,
                         const cv::Mat& lightness) {
  const cv::Mat before =
      std::exchange(scene.image, with_lightness(scene.image, lightness, options.lightness));
  if (scene.ground.empty() || region.region == Region::object) return scene;
  const cv::Mat toned =
      toned_alike(lightness_of(scene.ground, options.lightness),
                  to_bytes(lightness_of(before, options.lightness)), lightness, region.readable);
  scene.ground = with_lightness(scene.ground, toned, options.lightness);
  return scene;
}

bool flag_saturation(const cv::Mat1f& before, const cv::Mat1f& after, const RegionMasks& region,
                     Scene& scene) {
  const bool is_clipped = newly_saturated(before, after, region.bounds, region.readable) > 0.02;
  if (is_clipped) scene.flags.insert("clipped");
  // A small object on a plain ground takes all the stretching, and hardly counts in the whole.
  if (region.region == Region::image && newly_saturated(before, after, scene.box, scene.mask) > 0.2)
    scene.flags.insert("object_clipped");
  return is_clipped;
}

}  // namespace stimforge
