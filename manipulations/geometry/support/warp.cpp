#include "stimforge/manipulations/geometry/support/warp.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge::geometry {
namespace {

/// Keeps a sharp filter's overshoot below 255, where it would be clipped in the colours and not in the cover.
constexpr float headroom = 0.5F;

/// The object alone: how much of each pixel it covers, and its colours multiplied by that.
struct Cutout {
  cv::Mat colors;
  cv::Mat cover;
};

template <int Channels>
[[gnu::always_inline]] inline void lift_pixels(const float* image, const float* ground, const uchar* weight,
                                               int count, float* __restrict colors, float* __restrict cover) {
  for (int x = 0; x < count; ++x) {
    const float share = weight[x] * (1.0F / 255);
    const float gain = weight[x] > 0 ? headroom : 0;
    cover[x] = headroom * share;
    for (int i = x * Channels; i < (x + 1) * Channels; ++i)
      colors[i] = gain * (image[i] - (1 - share) * ground[i]);
  }
}

/// With the true ground, its part is taken out of edge pixels. With the image in its place, they keep their
/// colour.
STIMFORGE_VECTORISED void lift(const cv::Mat& image, const cv::Mat& ground, const cv::Mat& weight,
                               Cutout& cutout) {
  for (int y = 0; y < image.rows; ++y) {
    auto* colors = cutout.colors.ptr<float>(y);
    auto* cover = cutout.cover.ptr<float>(y);
    if (image.channels() == 1) {
      lift_pixels<1>(image.ptr<float>(y), ground.ptr<float>(y), weight.ptr(y), image.cols, colors, cover);
    } else {
      lift_pixels<3>(image.ptr<float>(y), ground.ptr<float>(y), weight.ptr(y), image.cols, colors, cover);
    }
  }
}

template <int Channels>
[[gnu::always_inline]] inline void paste_pixels(const float* colors, const float* cover, const uchar* weight,
                                                int count, float* __restrict image) {
  constexpr float least_cover = 0.25F * headroom / 255;
  for (int x = 0; x < count; ++x) {
    const float share = cover[x] > least_cover ? weight[x] * (1.0F / 255) : 0;
    const float gain = 1 / std::max(cover[x], least_cover);
    for (int i = x * Channels; i < (x + 1) * Channels; ++i)
      image[i] = share * std::min(std::max(colors[i] * gain, 0.0F), 255.0F) + (1 - share) * image[i];
  }
}

/// The colours come from the sharp filter and the edge from `weight`, so no ringing reaches the ground.
STIMFORGE_VECTORISED void paste(const Cutout& cutout, const cv::Mat& weight, cv::Mat& image) {
  for (int y = 0; y < image.rows; ++y) {
    const auto* colors = cutout.colors.ptr<float>(y);
    const auto* cover = cutout.cover.ptr<float>(y);
    if (image.channels() == 1) {
      paste_pixels<1>(colors, cover, weight.ptr(y), image.cols, image.ptr<float>(y));
    } else {
      paste_pixels<3>(colors, cover, weight.ptr(y), image.cols, image.ptr<float>(y));
    }
  }
}

/// The `area` of a mask, moved. The result has the frame's size.
cv::Mat carry_mask(const cv::Mat& mask, const cv::Rect& area, const Warp& warp) {
  const cv::Rect target = area.empty() ? area : warp.reach(area);
  if (target.empty()) return flat_image(mask.size(), CV_8UC1, 0);
  cv::Mat moved = flat_image(mask.size(), CV_8UC1, 0);
  warp.carry({mask(area), area.tl(), 0}, target, Filter::tent).convertTo(moved(target), CV_8U);
  return moved;
}

void move_mask(Scene& scene, const Warp& warp) {
  if (scene.mask.empty()) return;
  const cv::Rect all = cv::boundingRect(scene.mask);
  const cv::Mat mask = carry_mask(scene.mask, all, warp);
  scene.box = cv::boundingRect(scene.box == all ? mask : carry_mask(scene.mask, scene.box, warp));
  scene.mask = mask;
}

Scene with_object_moved(Scene scene, const RegionMasks& region, const Warp& warp,
                        const WarpOptions& options) {
  const cv::Rect& area = region.bounds;
  Cutout cutout{{area.size(), scene.image.type()}, {area.size(), CV_32FC1}};
  lift(scene.image(area), (scene.ground.empty() ? scene.image : scene.ground)(area), region.weight(area),
       cutout);
  const bool is_grown = region.weight.data != scene.mask.data;

  scene = with_ground(std::move(scene), region.weight, options.behind, options.level);
  move_mask(scene, warp);
  scene.image = scene.ground.clone();
  const cv::Rect target = warp.reach(area);
  if (target.empty()) return scene;
  for (cv::Mat* pixels : {&cutout.colors, &cutout.cover})
    *pixels = warp.carry({*pixels, area.tl(), 0}, target, Filter::lanczos);
  cv::Mat canvas = scene.image(target);
  paste(cutout, (is_grown ? carry_mask(region.weight, area, warp) : scene.mask)(target), canvas);
  return scene;
}

}  // namespace

Scene warped(Scene scene, const RegionMasks& region, const Warp& warp, const WarpOptions& options) {
  if (region.region == Region::object) return with_object_moved(std::move(scene), region, warp, options);
  const auto carry = [&](const cv::Mat& image) {
    return warp.carry({image, {}, options.level}, cv::Rect({}, image.size()), Filter::lanczos);
  };
  if (region.region == Region::context) {
    scene = with_ground(std::move(scene), ~region.weight, options.behind, options.level);
    scene.image = scene.ground = carry(scene.ground);
    return scene;
  }
  scene.image = carry(scene.image);
  if (!scene.ground.empty()) scene.ground = carry(scene.ground);
  move_mask(scene, warp);
  return scene;
}

}  // namespace stimforge::geometry
