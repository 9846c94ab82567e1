#include "stimforge/render/scenery.hpp"

#include <cmath>
#include <limits>

#include "stimforge/render/finish.hpp"
#include "stimforge/render/rows.hpp"

namespace stimforge {
namespace {

constexpr float never = std::numeric_limits<float>::infinity();
const cv::Vec3f up(0, 1, 0);

/// Where a pixel falls on a plane.
struct Spot {
  cv::Vec3f position;
  Footprint along;
  Footprint across;
};

struct Plane {
  cv::Vec3f origin;
  cv::Vec3f normal;
  cv::Vec3f along;
  cv::Vec3f across = normal.cross(along);

  [[nodiscard]] float height_of(const cv::Vec3f& point) const { return (point - origin).dot(normal); }

  [[nodiscard]] float depth(const Camera& camera, const cv::Vec3f& ray) const {
    const float approach = -ray.dot(normal);
    return approach > 1e-4F ? height_of(camera.position) / approach : never;
  }

  [[nodiscard]] Spot spot(const Camera& camera, const cv::Vec3f& ray) const {
    const float distance = depth(camera, ray);
    const cv::Vec3f position = camera.position + ray * distance;
    const cv::Vec3f unit_ray = ray * (1 / ray.dot(normal));
    const float pixel = distance / camera.focal_length;
    const auto footprint = [&](const cv::Vec3f& axis) {
      const cv::Vec3f gradient = axis - normal * unit_ray.dot(axis);
      const cv::Vec2f per_pixel(gradient.dot(camera.right), gradient.dot(camera.down));
      return Footprint{(position - origin).dot(axis), std::sqrt(per_pixel.dot(per_pixel)) * pixel + 1e-5F};
    };
    return {position, footprint(along), footprint(across)};
  }
};

Patch lit(const cv::Vec3f& color, const cv::Vec3f& position, const cv::Vec3f& normal,
          const Lighting& lighting) {
  return {lighting.sunlight(normal).mul(color), lighting.skylight(normal).mul(color), position, normal};
}

cv::Vec3f heading(double degrees) { return rotation_of(degrees, 0, 0) * cv::Vec3f(0, 0, 1); }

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

  [[nodiscard]] int part_at(const cv::Vec3f& ray) const {
    const std::array depths = {planes_[0].depth(camera_, ray), planes_[1].depth(camera_, ray),
                               planes_[2].depth(camera_, ray)};
    const auto* nearest = std::ranges::min_element(depths);
    return *nearest == never ? -1 : static_cast<int>(nearest - depths.begin());
  }

  [[nodiscard]] Patch shade(const cv::Vec3f& ray, int part) const {
    if (part < 0) return lit(wall_.color, {}, {}, lighting_);
    const Spot spot = planes_[part].spot(camera_, ray);
    const cv::Vec3f color = part == 0 ? floor_.color_at(spot.along, spot.across, noise_) : wall_color(spot);
    Patch patch = lit(color, spot.position, planes_[part].normal, lighting_);
    // Less of the room's light reaches its corners. Walls gain what the floor throws back.
    const auto openness = [&](int other) {
      return 1 - 0.35F / (1 + 4 * std::abs(planes_[other].height_of(spot.position)));
    };
    patch.from_sky *= openness(part == 0 ? 1 : 0) * openness(part == 2 ? 1 : 2) * (part == 0 ? 1.0F : 2.2F);
    if (part != 0) patch.from_sun *= 0.6F;
    return patch;
  }

 private:
  [[nodiscard]] cv::Vec3f wall_color(const Spot& spot) const {
    const cv::Vec3f trim(0.7F, 0.69F, 0.66F);
    const Footprint height = spot.across;
    cv::Vec3f color = mix(wall_.color_at(spot.along, height, noise_), trim * 0.4F, height.within(-1, 0.098F));
    color = mix(color, trim, height.within(0.006F, 0.09F));
    if (height.middle + height.width < sill_ - 0.1F) return color;

    const Footprint bay{spot.along.middle + window_spacing_ / 2, spot.along.width};
    const auto window = [&](float rim) {
      return bay.within_stripes(window_spacing_, 0.8F + 2 * rim) *
             height.within(sill_ - rim, sill_ + 1 + rim);
    };
    const float bars =
        std::max(bay.within_stripes(window_spacing_, 0.025F), height.within(sill_ + 0.49F, sill_ + 0.515F));
    color = mix(mix(color, trim * 0.4F, window(0.06F)), trim, window(0.05F));
    const cv::Vec3f daylight =
        mix({0.8F, 0.88F, 0.95F}, {0.4F, 0.62F, 0.95F}, std::clamp(height.middle - sill_, 0.0F, 1.0F));
    return mix(mix(color, trim * 0.5F, window(0.008F) * (1 - bars)), daylight, window(0) * (1 - bars));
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

  [[nodiscard]] int part_at(const cv::Vec3f& ray) const {
    return ground_.depth(camera_, ray) == never ? -1 : 0;
  }

  [[nodiscard]] Patch shade(const cv::Vec3f& ray, int part) const {
    if (part < 0) return {{}, distant_color(ray), {}, {}};
    const Spot spot = ground_.spot(camera_, ray);
    Patch patch = lit(terrain_.color_at(spot.along, spot.across, noise_), spot.position, up, lighting_);
    const float depth = ground_.depth(camera_, ray);
    const float haze = 0.45F * depth / (depth + 50);
    patch.from_sun *= 1 - haze;
    patch.from_sky = mix(patch.from_sky, haze_, haze);
    return patch;
  }

 private:
  [[nodiscard]] cv::Vec3f distant_color(const cv::Vec3f& ray) const {
    const float level_length = std::sqrt(ray[0] * ray[0] + ray[2] * ray[2]);
    const float bearing = ray[0] / level_length;
    const float rise = ray[1] / level_length;
    const float cloud = noise_.sample({bearing * 0.5F, rise * 2.2F}, 0.7F)[2] - 0.5F + cloudiness_;
    cv::Vec3f color = mix(haze_, zenith_, std::clamp(rise / (rise + 0.08F), 0.0F, 1.0F));
    color = mix(color, cv::Vec3f::all(0.9F), std::clamp(4 * cloud, 0.0F, 0.9F));
    if (rise > 3 * hill_height_) return color;

    const cv::Vec3f ridges = noise_.sample({bearing * 0.35F, 0.5F}, 2) * 4 - cv::Vec3f::all(1);
    const Footprint height{rise, 1.5F / camera_.focal_length};
    color = mix(color, mix(hills_, haze_, 0.45F), height.within(-1, hill_height_ * ridges[0]));
    return mix(color, mix(hills_, haze_, 0.18F), height.within(-1, hill_height_ * ridges[1] * 0.45F));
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

/// Each part filters its own detail, so only pixels where parts meet need more than one ray.
template <typename Scenery>
Layer view(const Scenery& scenery, const Camera& camera, float knee) {
  constexpr int edge_rays = 16;
  cv::Mat_<int> corner_parts(camera.size + cv::Size(1, 1));
  for_each_row(corner_parts.rows, [&](int y) {
    for (int x = 0; x < corner_parts.cols; ++x) corner_parts(y, x) = scenery.part_at(camera.ray(x, y));
  });
  Layer layer(camera.size, knee);
  for_each_row(camera.size.height, [&](int y) {
    for (int x = 0; x < camera.size.width; ++x) {
      Patch& patch = layer.row(y)[x];
      const int part = corner_parts(y, x);
      if (part == corner_parts(y, x + 1) && part == corner_parts(y + 1, x) &&
          part == corner_parts(y + 1, x + 1)) {
        patch = scenery.shade(camera.ray(x + 0.5F, y + 0.5F), part);
        continue;
      }
      for (int i = 0; i < edge_rays; ++i) {
        const cv::Vec3f ray =
            camera.ray(x + (i + 0.5F) / edge_rays, y + (i * 7 % edge_rays + 0.5F) / edge_rays);
        const Patch sample = scenery.shade(ray, scenery.part_at(ray));
        patch = {patch.from_sun + sample.from_sun / edge_rays, patch.from_sky + sample.from_sky / edge_rays,
                 sample.position, sample.normal};
      }
    }
  });
  return layer;
}

}  // namespace

Layer view_scenery(Setting setting, const Bounds& object, const Camera& camera, const Lighting& lighting,
                   Random& random) {
  return setting == Setting::room ? view(Room(object, camera, lighting, random), camera, lighting.knee)
                                  : view(Landscape(object, camera, lighting, random), camera, lighting.knee);
}

}  // namespace stimforge
