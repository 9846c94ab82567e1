#include "stimforge/render/scenery.hpp"

#include <cmath>

#include "stimforge/core/parallel.hpp"
#include "stimforge/render/finish.hpp"

namespace stimforge {
namespace {

/// The depth of a plane that a ray runs along or away from.
constexpr float never = 1e5F;
const cv::Vec3f up(0, 1, 0);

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

Patches lit(const Triples& color, const Spots& spots, const cv::Vec3f& normal, const Lighting& lighting) {
  return {color * lighting.sunlight(normal), color * lighting.skylight(normal), spots.position, normal};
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

Triples rays_through(const Camera& camera, const Numbers& x, const Numbers& y) {
  return all(camera.forward) + all(camera.right) * Numbers((x - camera.centre.x) / camera.focal_length) +
         all(camera.down) * Numbers((y - camera.centre.y) / camera.focal_length);
}

const Numbers& counting() {
  static const Numbers numbers = Numbers::LinSpaced(0, batch_size - 1);
  return numbers;
}

/// The mean of a batch of rays spread over one pixel.
template <typename Scenery>
Patch shade_mixed_pixel(const Scenery& scenery, const Camera& camera, int x, int y) {
  const Numbers shuffled = counting() * 5 - (counting() * 5 / batch_size).floor() * batch_size;
  const Triples rays =
      rays_through(camera, x + (counting() + 0.5F) / batch_size, y + (shuffled + 0.5F) / batch_size);
  const Numbers parts = scenery.parts_at(rays);
  Patch mean;
  for (auto part = static_cast<int>(parts.minCoeff()); part <= static_cast<int>(parts.maxCoeff()); ++part) {
    const Patches patches = scenery.shade(rays, part);
    for (int i = 0; i < batch_size; ++i) {
      if (static_cast<int>(parts[i]) != part) continue;
      const Patch one = patches[i];
      mean = {mean.from_sun + one.from_sun / batch_size, mean.from_sky + one.from_sky / batch_size,
              one.position, one.normal};
    }
  }
  return mean;
}

/// Each part filters its own detail, so only pixels where parts meet need more than one ray.
template <typename Scenery>
Layer view(const Scenery& scenery, const Camera& camera, float knee) {
  const auto rays_from = [&](float x, float y) {
    return rays_through(camera, x + counting(), Numbers::Constant(y));
  };
  cv::Mat_<float> corner_parts(camera.size + cv::Size(batch_size, 1));
  for_each_index(corner_parts.rows, [&](int y) {
    for (int x = 0; x <= camera.size.width; x += batch_size)
      Numbers::Map(&corner_parts(y, x)) = scenery.parts_at(rays_from(x, y));
  });

  Layer layer(camera.size, knee);
  for_each_index(camera.size.height, [&](int y) {
    const float* above = corner_parts[y];
    const float* below = corner_parts[y + 1];
    const auto lies_in = [&](int x, float part) {
      return x < camera.size.width && above[x] == part && above[x + 1] == part && below[x] == part &&
             below[x + 1] == part;
    };
    for (int x = 0; x < camera.size.width;) {
      const float part = above[x];
      if (!lies_in(x, part)) {
        layer.row(y)[x] = shade_mixed_pixel(scenery, camera, x, y);
        ++x;
        continue;
      }
      const Patches patches = scenery.shade(rays_from(x + 0.5F, y + 0.5F), static_cast<int>(part));
      for (int i = 0; i < batch_size && lies_in(x, part); ++i) layer.row(y)[x++] = patches[i];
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
