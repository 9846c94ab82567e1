#pragma once

#include "stimforge/render/layer.hpp"
#include "stimforge/render/tracer.hpp"

namespace stimforge {

/// The soft shadows that the tracer's mesh, of about unit size, casts on a layer. They hold no noise: the
/// directions of the light are shared out over each 4x4 block of pixels, and gathered again along the
/// surface.
Shadows cast_shadows(const Tracer& tracer, const Layer& layer, const Lighting& lighting);

}  // namespace stimforge
