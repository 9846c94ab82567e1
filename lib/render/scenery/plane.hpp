#pragma once

#include "stimforge/render/camera.hpp"
#include "stimforge/render/finish.hpp"
#include "stimforge/render/layer.hpp"

namespace stimforge::scenery {

/// The depth of a plane that a ray runs along or away from.
constexpr float never = 1e5F;
inline const cv::Vec3f up(0, 1, 0);

/// Where pixels fall on a plane.
struct Spots {
  Triples position;
  Numbers depth;
  Footprints along;
  Footprints across;
};

struct Plane {
  cv::Vec3f origin;
  cv::Vec3f normal;
  cv::Vec3f along;
  cv::Vec3f across = normal.cross(along);

  [[nodiscard]] Numbers height_of(const Triples& points) const {
    return points.dot(normal) - origin.dot(normal);
  }

  [[nodiscard]] Numbers depth(const Camera& camera, const Triples& rays) const {
    return ((camera.position - origin).dot(normal) / (-rays.dot(normal)).max(1e-9F)).min(never);
  }

  [[nodiscard]] Spots spots(const Camera& camera, const Triples& rays) const {
    const Numbers distance = depth(camera, rays);
    const Triples position = all(camera.position) + rays * distance;
    const Numbers per_height = distance / (origin - camera.position).dot(normal);
    const auto footprints = [&](const cv::Vec3f& axis) {
      const Numbers slant = rays.dot(axis) * per_height;
      const auto per_pixel = [&](const cv::Vec3f& step) -> Numbers {
        return axis.dot(step) - normal.dot(step) * slant;
      };
      return Footprints{position.dot(axis) - origin.dot(axis),
                        (per_pixel(camera.right).square() + per_pixel(camera.down).square()).sqrt() *
                                distance / camera.focal_length +
                            1e-5F};
    };
    return {position, distance, footprints(along), footprints(across)};
  }
};

/// A batch of patches on one plane, or in the distance.
struct Patches {
  Triples from_sun;
  Triples from_sky;
  Triples position;
  cv::Vec3f normal;

  [[nodiscard]] Patch operator[](int i) const { return {from_sun[i], from_sky[i], position[i], normal}; }
};

inline Patches lit(const Triples& color, const Spots& spots, const cv::Vec3f& normal,
                   const Lighting& lighting) {
  return {color * lighting.sunlight(normal), color * lighting.skylight(normal), spots.position, normal};
}

inline cv::Vec3f heading(double degrees) { return rotation_of(degrees, 0, 0) * cv::Vec3f(0, 0, 1); }

}  // namespace stimforge::scenery
