#pragma once

#include "stimforge/render/layer.hpp"
#include "stimforge/render/tracer.hpp"

namespace stimforge {

/// Rays for each pixel. Neighbours pool theirs, so a shadow is made of 16 times as many.
struct ShadowRays {
  int sun;
  int sky;
  /// Things hide less of the sky the further off they are, and none of it beyond this.
  float sky_reach;
};

/// A plain floor shows every step in a shadow; an object's own surface hides them.
constexpr ShadowRays rays_for_scenery = {2, 6, 0.6F};
constexpr ShadowRays rays_for_object = {1, 2, 0.25F};

/// The soft shadows that the tracer's mesh, of about unit size, casts on a layer. They hold no noise: the
/// directions of the light are shared out over each 4x4 block of pixels, and gathered again along the
/// surface.
Shadows cast_shadows(const Tracer& tracer, const Layer& layer, const Lighting& lighting,
                     const ShadowRays& rays);

}  // namespace stimforge
