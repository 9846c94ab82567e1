#pragma once

#include <array>
#include <cmath>

#include "stimforge/render/scenery/plane.hpp"

namespace stimforge::scenery {

/// The corner of a room, behind the object.
class Room {
 public:
  Room(const Bounds& object, const Camera& camera, const Lighting& lighting, Random& random)
      : camera_(camera),
        lighting_(lighting),
        noise_(noise_texture(random)),
        floor_(draw_floor(random)),
        wall_(draw_wall(random)),
        window_spacing_(random.uniform(1.5, 2.6)),
        sill_(random.below(3) == 0 ? never : random.uniform(0.55, 0.9)) {
    const double turn = random.uniform(12, 78);
    const std::array normals = {heading(turn), heading(turn - 90)};
    cv::Vec3f corner(0, object.low[1], 0);
    for (const cv::Vec3f& normal : normals) {
      const float reach =
          (std::abs(normal[0]) * object.sides()[0] + std::abs(normal[2]) * object.sides()[2]) / 2;
      corner += normal * (object.centre().dot(normal) - reach - random.uniform(0.5, 1.6));
    }
    planes_ = {{{corner, up, normals[random.below(2)]},
                {corner, normals[0], up.cross(normals[0])},
                {corner, normals[1], up.cross(normals[1])}}};
  }

  /// 0 for the floor, and 1 or 2 for a wall.
  [[nodiscard]] Numbers parts_at(const Triples& rays) const {
    const Numbers left = planes_[1].depth(camera_, rays);
    const Numbers right = planes_[2].depth(camera_, rays);
    return (planes_[0].depth(camera_, rays) > left.min(right)).cast<float>() *
           (1 + (right < left).cast<float>());
  }

  [[nodiscard]] Patches shade(const Triples& rays, int part) const {
    const Spots spots = planes_[part].spots(camera_, rays);
    const Triples color = part == 0 ? floor_.color_at(spots.along, spots.across, noise_) : wall_color(spots);
    Patches patches = lit(color, spots, planes_[part].normal, lighting_);
    // Less of the room's light reaches its corners. Walls gain what the floor throws back.
    Numbers openness = Numbers::Constant(part == 0 ? 1.0F : 2.2F);
    for (const int other : {(part + 1) % 3, (part + 2) % 3}) {
      openness *= 1 - 0.35F / (1 + 4 * planes_[other].height_of(spots.position).abs());
    }
    patches.from_sky = patches.from_sky * openness;
    if (part != 0) patches.from_sun = patches.from_sun * cv::Vec3f::all(0.6F);
    return patches;
  }

 private:
  [[nodiscard]] Triples wall_color(const Spots& spots) const {
    const cv::Vec3f trim(0.7F, 0.69F, 0.66F);
    const Footprints& height = spots.across;
    Triples color = mix(wall_.color_at(spots.along, height, noise_), trim * 0.4F, height.within(-1, 0.098F));
    color = mix(color, trim, height.within(0.006F, 0.09F));
    if ((height.middle + height.width).maxCoeff() < sill_ - 0.1F) return color;

    const Footprints bay{spots.along.middle + window_spacing_ / 2, spots.along.width};
    const auto window = [&](float rim) -> Numbers {
      return bay.within_stripes(window_spacing_, 0.8F + 2 * rim) *
             height.within(sill_ - rim, sill_ + 1 + rim);
    };
    const Numbers clear =
        1 - bay.within_stripes(window_spacing_, 0.025F).max(height.within(sill_ + 0.49F, sill_ + 0.515F));
    color = mix(mix(color, trim * 0.4F, window(0.06F)), trim, window(0.05F));
    const Triples daylight =
        mix(all({0.8F, 0.88F, 0.95F}), all({0.4F, 0.62F, 0.95F}), unit_clamped(height.middle - sill_));
    return mix(mix(color, trim * 0.5F, window(0.008F) * clear), daylight, window(0) * clear);
  }

  const Camera& camera_;
  const Lighting& lighting_;
  Texture noise_;
  Finish floor_;
  Finish wall_;
  float window_spacing_;
  float sill_;
  std::array<Plane, 3> planes_{};
};

}  // namespace stimforge::scenery
