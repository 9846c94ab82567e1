#pragma once

#include "stimforge/render/scenery/plane.hpp"

namespace stimforge::scenery {

/// Open land under a sky.
class Landscape {
 public:
  Landscape(const Bounds& object, const Camera& camera, const Lighting& lighting, Random& random)
      : camera_(camera),
        lighting_(lighting),
        noise_(noise_texture(random)),
        terrain_(draw_terrain(random)),
        ground_{{0.13F, object.low[1], 0.21F}, up, heading(random.uniform(0, 360))},
        zenith_(color_of(random.uniform(205, 220), 0.5, 0.88)),
        hills_(color_of(random.uniform(70, 160), 0.35, 0.42)),
        hill_height_(random.uniform(0.02, 0.07)),
        cloudiness_(random.uniform(-0.05, 0.1)) {}

  /// 0 for the ground, and 1 for what lies beyond it.
  [[nodiscard]] Numbers parts_at(const Triples& rays) const {
    return (ground_.depth(camera_, rays) >= never).cast<float>();
  }

  [[nodiscard]] Patches shade(const Triples& rays, int part) const {
    if (part != 0) return {all({}), distant_color(rays), all({}), {}};
    const Spots spots = ground_.spots(camera_, rays);
    const Patches near = lit(terrain_.color_at(spots.along, spots.across, noise_), spots, up, lighting_);
    const Numbers haze = 0.45F * spots.depth / (spots.depth + 50);
    return {near.from_sun * Numbers(1 - haze), mix(near.from_sky, haze_, haze), near.position, up};
  }

 private:
  [[nodiscard]] Triples distant_color(const Triples& rays) const {
    const Numbers level_length = (rays.x.square() + rays.z.square()).sqrt().max(1e-6F);
    const Numbers bearing = rays.x / level_length;
    const Numbers rise = (rays.y / level_length).max(0);
    const Numbers cloud =
        sample_all(noise_, bearing * 0.5F, rise * 2.2F, Numbers::Ones()).z - 0.5F + cloudiness_;
    Triples color = mix(all(haze_), zenith_, rise / (rise + 0.08F));
    color = mix(color, cv::Vec3f::all(0.9F), unit_clamped(4 * cloud).min(0.9F));
    if (rise.minCoeff() > 3 * hill_height_) return color;

    const Triples ridges = sample_all(noise_, bearing * 0.35F, Numbers::Constant(0.5F), Numbers::Constant(2));
    const Footprints height{rise, Numbers::Constant(1.5F / camera_.focal_length)};
    const auto add_range = [&](const Numbers& ridge, float scale, float haze) {
      color = mix(color, hills_ * (1 - haze) + haze_ * haze,
                  height.within(Numbers::Constant(-1), (4 * ridge - 1) * hill_height_ * scale));
    };
    add_range(ridges.x, 1, 0.45F);
    add_range(ridges.y, 0.45F, 0.18F);
    return color;
  }

  const Camera& camera_;
  const Lighting& lighting_;
  Texture noise_;
  Finish terrain_;
  Plane ground_;
  cv::Vec3f haze_ = {0.68F, 0.76F, 0.84F};
  cv::Vec3f zenith_;
  cv::Vec3f hills_;
  float hill_height_;
  float cloudiness_;
};

}  // namespace stimforge::scenery
