#include "stimforge/render/scenery.hpp"

#include "stimforge/core/parallel.hpp"
#include "stimforge/render/scenery/landscape.hpp"
#include "stimforge/render/scenery/room.hpp"

namespace stimforge {
namespace {

using scenery::Patches;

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
  return setting == Setting::room
             ? view(scenery::Room(object, camera, lighting, random), camera, lighting.knee)
             : view(scenery::Landscape(object, camera, lighting, random), camera, lighting.knee);
}

}  // namespace stimforge
